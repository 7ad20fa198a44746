//! The steady calls of `clients`. They come on time, whether or not the earlier ones have ended.

use std::rc::Rc;

use stopsign_core::NodeId;

use crate::catalog::{CallId, CallState, Catalog, Request};
use crate::time::Millis;

/// Each call adds 1 to it.
const KEY: &str = "load";

#[derive(Clone, Debug, Default)]
pub(crate) struct Load {
    streams: Vec<Stream>,
    /// Each with its latest call. A client has one call open at most, so a stall makes more of them.
    clients: Vec<(Rc<str>, CallId)>,
    pub calls_made: u32,
}

#[derive(Clone, Copy, Debug)]
struct Stream {
    gateway: NodeId,
    every: Millis,
    due: Millis,
}

impl Load {
    pub fn start(&mut self, gateway: NodeId, every: Millis, now: Millis) {
        self.streams.retain(|stream| stream.gateway != gateway);
        self.streams.push(Stream { gateway, every, due: now + every });
    }

    pub fn stop(&mut self) {
        self.streams.clear();
    }

    /// When each gateway gets its next call.
    #[inline]
    pub fn next_calls(&self) -> impl Iterator<Item = (Millis, NodeId)> {
        self.streams.iter().map(|stream| (stream.due, stream.gateway))
    }

    /// Enters the call that is due at `gateway` in the catalog.
    pub fn make_call(&mut self, gateway: NodeId, catalog: &mut Catalog, now: Millis) -> CallId {
        for stream in self.streams.iter_mut().filter(|stream| stream.gateway == gateway) {
            stream.due = now + stream.every;
        }
        self.calls_made += 1;
        let index = self.idle_client(catalog);
        let (client, latest) = &mut self.clients[index];
        *latest = catalog.add_call(client, gateway, &KEY.into(), &Request::Add(1), now);
        *latest
    }

    /// A scenario's own `call` can use one of these names, so the catalog has the last word.
    fn idle_client(&mut self, catalog: &Catalog) -> usize {
        let is_idle = |(name, latest): &(Rc<str>, CallId)| {
            catalog.call(*latest).state != CallState::Pending && !catalog.has_open_call(name)
        };
        if let Some(index) = self.clients.iter().position(is_idle) {
            return index;
        }
        loop {
            let name: Rc<str> = format!("load{}", self.clients.len() + 1).into();
            let is_idle = !catalog.has_open_call(&name);
            self.clients.push((name, CallId(0)));
            if is_idle {
                return self.clients.len() - 1;
            }
        }
    }
}
