//! The names that get columns in a log, and their bodies.

use std::collections::HashMap;

use crate::scene::runtime::script::Arrival;

#[derive(Default)]
pub struct Logged {
    groups: Vec<(String, Vec<u64>)>,
    /// By name: its index among those.
    indices: HashMap<String, usize>,
}

impl Logged {
    fn group(&mut self, name: &str) -> &mut Vec<u64> {
        let index = *self.indices.entry(name.to_owned()).or_insert(self.groups.len());
        self.groups.extend((index == self.groups.len()).then(|| (name.to_owned(), Vec::new())));
        &mut self.groups[index].1
    }

    pub fn add(&mut self, name: &str, bodies: impl Iterator<Item = u64>) {
        let mut bodies = bodies.peekable();
        if bodies.peek().is_some() {
            self.group(name).extend(bodies);
        }
    }

    /// The names of the bodies that enter later come last, with no bodies yet.
    pub fn in_order(mut self, arrivals: &[Arrival]) -> Vec<(String, Vec<u64>)> {
        arrivals.iter().filter_map(|arrival| arrival.name.as_ref()).for_each(|name| _ = self.group(name));
        self.groups
    }
}
