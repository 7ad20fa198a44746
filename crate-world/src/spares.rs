//! Allocations to use again. Most events end one envelope and begin another.

use std::rc::Rc;

const MOST: usize = 64;

#[derive(Debug)]
pub(crate) struct Spares<T>(Vec<Rc<T>>);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// A copy has none, since they are of use only while nothing shares them.
impl<T> Clone for Spares<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> Spares<T> {
    /// Takes what its holder is about to drop, unless others have it too.
    #[inline]
    pub fn salvage(&mut self, used: &Rc<T>) {
        if Rc::strong_count(used) == 1 && self.0.len() < MOST {
            self.0.push(used.clone());
        }
    }

    /// Does what [`Rc::new`] does.
    #[inline]
    pub fn wrap(&mut self, value: T) -> Rc<T> {
        let Some(mut spare) = self.0.pop() else { return Rc::new(value) };
        *Rc::get_mut(&mut spare).expect("nothing shares a spare") = value;
        spare
    }
}
