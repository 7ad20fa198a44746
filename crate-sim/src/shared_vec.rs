//! A growing list whose copies share all that they have not changed. It keeps snapshots of a long
//! run small, at two pointer hops a read where a general persistent vector takes several.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

const PAGE: usize = 128;

#[derive(Clone, Debug)]
pub struct SharedVec<T> {
    pages: Rc<Vec<Rc<Vec<T>>>>,
    len: usize,
}

impl<T> Default for SharedVec<T> {
    fn default() -> Self {
        Self { pages: Rc::default(), len: 0 }
    }
}

impl<T> SharedVec<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.pages.get(index / PAGE)?.get(index % PAGE)
    }

    pub fn last(&self) -> Option<&T> {
        self.pages.last()?.last()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.pages.iter().flat_map(|page| page.iter())
    }
}

impl<T: Clone> SharedVec<T> {
    /// Returns the new item's index.
    pub fn push(&mut self, item: T) -> usize {
        let pages = Rc::make_mut(&mut self.pages);
        match pages.get_mut(self.len / PAGE) {
            Some(page) => Rc::make_mut(page).push(item),
            None => pages.push(Rc::new(vec![item])),
        }
        self.len += 1;
        self.len - 1
    }

    pub fn truncate(&mut self, len: usize) {
        if len < self.len {
            let pages = Rc::make_mut(&mut self.pages);
            pages.truncate(len.div_ceil(PAGE));
            if let Some(page) = pages.get_mut(len / PAGE) {
                Rc::make_mut(page).truncate(len % PAGE);
            }
            self.len = len;
        }
    }

    /// The item at `index`, after filling the list that far with defaults.
    pub fn reach(&mut self, index: usize) -> &mut T
    where
        T: Default,
    {
        while self.len <= index {
            self.push(T::default());
        }
        &mut self[index]
    }
}

impl<T> Index<usize> for SharedVec<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for SharedVec<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Rc::make_mut(&mut Rc::make_mut(&mut self.pages)[index / PAGE])[index % PAGE]
    }
}
