//! Servers of one kind, started as threads need them, up to one for each core.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex};

use crate::Result;
use crate::server::{Recipe, Reply, Server};

const UNPOISONED: &str = "nothing panics under this lock";

pub struct Pool {
    recipe: Recipe,
    /// The places that no thread is using. Those with a server come first.
    free: Mutex<VecDeque<Option<Server>>>,
    freed: Condvar,
}

impl Pool {
    pub fn start(recipe: Recipe) -> Result<Self> {
        let mut free = VecDeque::from([Some(Server::start(&recipe)?)]);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        free.resize_with(cores, || None);
        Ok(Self {
            recipe,
            free: Mutex::new(free),
            freed: Condvar::new(),
        })
    }

    pub fn ask(&self, request: &[&[u8]]) -> Result<Reply> {
        let free = self.free.lock().expect(UNPOISONED);
        let free = self.freed.wait_while(free, |free| free.is_empty());
        let place = free.expect(UNPOISONED).pop_front().flatten();
        let outcome = self.ask_in(place, request);

        let mut free = self.free.lock().expect(UNPOISONED);
        self.freed.notify_one();
        match outcome {
            Ok((server, reply)) => {
                free.push_front(Some(server));
                Ok(reply)
            }
            Err(error) => {
                free.push_back(None);
                Err(error)
            }
        }
    }

    fn ask_in(&self, place: Option<Server>, request: &[&[u8]]) -> Result<(Server, Reply)> {
        let running = place.and_then(|mut server| server.is_running().then_some(server));
        let mut server = running.map_or_else(|| Server::start(&self.recipe), Ok)?;
        let reply = server.ask(request)?;
        if server.is_worn_out() {
            server = Server::start(&self.recipe).unwrap_or(server);
        }
        Ok((server, reply))
    }
}
