//! A directory of unpacked packages, and running the programs in it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process;

pub struct Root(pub PathBuf);

impl Root {
    pub fn libraries(&self) -> PathBuf {
        self.0
            .join(format!("usr/lib/{}-linux-gnu", env::consts::ARCH))
    }

    /// A command that finds the unpacked programs and libraries before the machine's own.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        for (variable, dir) in [
            ("PATH", self.0.join("usr/bin")),
            ("LD_LIBRARY_PATH", self.libraries()),
            ("PYTHONPATH", self.0.join("usr/lib/python3/dist-packages")),
        ] {
            process::prepend_path(&mut command, variable, &dir);
        }
        command
    }
}
