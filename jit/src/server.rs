//! One of clang's `-cc1cuda-*` servers. Its `ServerChannel.h` describes the messages.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::net::SendFlags;
use rustix::process::{Pid, Resource, Rlimit, prlimit};

use crate::{Error, Result};

/// Source that makes the compiler take more memory than this fails, and spares the machine.
const MOST_MEMORY: u64 = 4 << 30;

/// Keeps freed memory, which the next request would fault in again.
const MALLOC_SETTINGS: &str =
    "glibc.malloc.trim_threshold=268435456:glibc.malloc.mmap_threshold=33554432";

/// How to start a server.
pub struct Recipe {
    pub clang: PathBuf,
    pub arguments: Vec<OsString>,
    /// A first message, which has no reply.
    pub greeting: Option<String>,
    pub timeout: Duration,
}

pub struct Reply {
    pub report: Vec<u8>,
    /// Empty after a failure.
    pub output: Vec<u8>,
    /// The start of what the server printed meanwhile.
    pub printed: String,
}

pub struct Server {
    process: Child,
    socket: BufReader<UnixStream>,
    errors: File,
    timeout: Duration,
}

impl Server {
    pub fn start(recipe: &Recipe) -> Result<Self> {
        let mut server = Self::spawn(recipe).map_err(|error| {
            Error::Setup(format!("cannot start {}: {error}", recipe.clang.display()))
        })?;
        if let Some(greeting) = &recipe.greeting {
            let sent = server.send(&[greeting.as_bytes()]);
            sent.map_err(|error| server.explain(&error))?;
        }
        Ok(server)
    }

    fn spawn(recipe: &Recipe) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(recipe.timeout))?;
        ours.set_write_timeout(Some(recipe.timeout))?;
        let errors = tempfile::tempfile()?;
        let process = Command::new(&recipe.clang)
            .args(&recipe.arguments)
            .env("GLIBC_TUNABLES", MALLOC_SETTINGS)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(errors.try_clone()?)
            // The host decides what an interrupt from the terminal means.
            .process_group(0)
            .spawn()?;
        for (resource, most) in [(Resource::Data, MOST_MEMORY), (Resource::Core, 0)] {
            let limit = Rlimit {
                current: Some(most),
                maximum: Some(most),
            };
            // This fails only if the host's own limit is lower.
            let _ = prlimit(Some(Pid::from_child(&process)), resource, limit);
        }
        Ok(Self {
            process,
            socket: BufReader::new(ours),
            errors,
            timeout: recipe.timeout,
        })
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    /// After an error the server is of no more use.
    pub fn ask(&mut self, request: &[&[u8]]) -> Result<Reply> {
        let reply = self.send(request).and_then(|()| {
            self.receive_number()?;
            Ok(Reply {
                report: self.receive_string()?,
                output: self.receive_string()?,
                printed: self.take_printed()?,
            })
        });
        reply.map_err(|error| self.explain(&error))
    }

    fn send(&self, strings: &[&[u8]]) -> io::Result<()> {
        let number = |it: usize| u32::try_from(it).map_err(io::Error::other);
        let mut message = number(strings.len())?.to_le_bytes().to_vec();
        for string in strings {
            message.extend(number(string.len())?.to_le_bytes());
            message.extend(*string);
        }
        let mut rest = &message[..];
        while !rest.is_empty() {
            // A host written in C would die of SIGPIPE.
            let send = || rustix::net::send(self.socket.get_ref(), rest, SendFlags::NOSIGNAL);
            rest = &rest[rustix::io::retry_on_intr(send)?..];
        }
        Ok(())
    }

    fn receive_number(&mut self) -> io::Result<usize> {
        let mut bytes = [0; 4];
        self.socket.read_exact(&mut bytes)?;
        Ok(u32::from_le_bytes(bytes) as usize)
    }

    fn receive_string(&mut self) -> io::Result<Vec<u8>> {
        let mut string = vec![0; self.receive_number()?];
        self.socket.read_exact(&mut string)?;
        Ok(string)
    }

    fn take_printed(&mut self) -> io::Result<String> {
        const MOST_BYTES: u64 = 2000;
        let mut printed = Vec::new();
        self.errors.rewind()?;
        (&self.errors).take(MOST_BYTES).read_to_end(&mut printed)?;
        self.errors.set_len(0)?;
        self.errors.rewind()?;
        Ok(String::from_utf8_lossy(&printed).into())
    }

    fn stop(&mut self) -> String {
        let _ = self.process.kill();
        let status = self.process.wait();
        status.map_or_else(|error| error.to_string(), |status| status.to_string())
    }

    fn explain(&mut self, error: &io::Error) -> Error {
        let status = self.stop();
        if error.kind() == ErrorKind::WouldBlock {
            return Error::Timeout(self.timeout);
        }
        let printed = self.take_printed().unwrap_or_default();
        Error::Stopped(format!("{status}\n{printed}").trim_end().into())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
