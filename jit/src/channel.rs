//! One exchange of messages with a server, in the form that clang's `ServerChannel.h` describes.

use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::net::SendFlags;

pub struct Channel<'a> {
    socket: &'a UnixStream,
    start: Instant,
    timeout: Duration,
}

impl<'a> Channel<'a> {
    /// After `timeout`, every call fails with `WouldBlock`.
    pub fn new(socket: &'a UnixStream, timeout: Duration) -> Self {
        let start = Instant::now();
        Self {
            socket,
            start,
            timeout,
        }
    }

    pub fn send(&mut self, strings: &[&[u8]]) -> io::Result<()> {
        let number = |it: usize| u32::try_from(it).map_err(io::Error::other);
        let mut message = number(strings.len())?.to_le_bytes().to_vec();
        for string in strings {
            message.extend(number(string.len())?.to_le_bytes());
            message.extend(*string);
        }
        self.write_all(&message)
    }

    pub fn receive(&mut self) -> io::Result<Vec<Vec<u8>>> {
        (0..self.receive_number()?)
            .map(|_| {
                let mut string = vec![0; self.receive_number()?];
                self.read_exact(&mut string).map(|()| string)
            })
            .collect()
    }

    fn receive_number(&mut self) -> io::Result<usize> {
        let mut bytes = [0; 4];
        self.read_exact(&mut bytes)?;
        Ok(u32::from_le_bytes(bytes) as usize)
    }

    /// Each call gets only what is left, since the host's signals may restart it again and again.
    fn time_left(&self) -> io::Result<Option<Duration>> {
        match self.timeout.saturating_sub(self.start.elapsed()) {
            Duration::ZERO => Err(ErrorKind::WouldBlock.into()),
            left => Ok(Some(left)),
        }
    }
}

impl Read for Channel<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.socket.set_read_timeout(self.time_left()?)?;
        self.socket.read(bytes)
    }
}

impl Write for Channel<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.set_write_timeout(self.time_left()?)?;
        // A host written in C would die of SIGPIPE.
        Ok(rustix::net::send(self.socket, bytes, SendFlags::NOSIGNAL)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
