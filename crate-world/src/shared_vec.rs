//! A growing list whose copies share all that they have not changed, so that snapshots of a long
//! run stay small. It is a shallow tree with the items themselves in its leaves, where a general
//! persistent vector would allocate for each item.

use std::ops::{Index, IndexMut, Range};
use std::rc::Rc;

const BITS: u32 = 5;
const PAGE: usize = 1 << BITS;

#[derive(Clone, Debug)]
pub struct SharedVec<T> {
    root: Option<Rc<Page<T>>>,
    /// The bits of an index below those that pick among the root's pages; 0 if the root is a leaf.
    shift: u32,
    len: usize,
}

/// A leaf has only items, and any other page only pages.
#[derive(Clone, Debug)]
struct Page<T> {
    items: Vec<T>,
    pages: Vec<Rc<Self>>,
}

impl<T> Default for SharedVec<T> {
    fn default() -> Self {
        Self { root: None, shift: 0, len: 0 }
    }
}

impl<T> Page<T> {
    fn above(pages: Vec<Rc<Self>>) -> Rc<Self> {
        Rc::new(Self { items: Vec::new(), pages })
    }

    /// This page stands `extra_bits` above `other`, whose place is then among its first descendants.
    fn bytes_not_in(&self, other: Option<&Self>, extra_bits: u32) -> usize {
        if other.is_some_and(|other| std::ptr::eq(self, other)) {
            return 0;
        }
        let below = self.pages.iter().enumerate().map(|(position, page)| match extra_bits {
            0 => page.bytes_not_in(
                other.and_then(|other| other.pages.get(position)).map(|other| &**other),
                0,
            ),
            _ => page.bytes_not_in(other.filter(|_| position == 0), extra_bits - BITS),
        });
        size_of_val(&self.items[..]) + below.sum::<usize>()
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
        self.leaf(index)?.get(index % PAGE)
    }

    pub fn last(&self) -> Option<&T> {
        self.get(self.len.wrapping_sub(1))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        (0..self.len).map(|index| &self[index])
    }

    /// The items in `range` with their indexes. For a long scan it is quicker than [`Self::iter`].
    pub fn scan(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &T)> {
        (range.start / PAGE..range.end.div_ceil(PAGE)).flat_map(move |page| {
            let indexes = range.start.max(page * PAGE)..range.end;
            let leaf = self.leaf(indexes.start).and_then(|leaf| leaf.get(indexes.start % PAGE..));
            indexes.zip(leaf.unwrap_or_default())
        })
    }

    /// How many items satisfy `is_before`, given that those come first. It also gets their indexes.
    pub fn partition_point(&self, is_before: impl Fn(usize, &T) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len);
        while low < high {
            let middle = low.midpoint(high);
            if is_before(middle, &self[middle]) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The size of the items in pages that it does not share with an `earlier` copy.
    pub fn bytes_not_in(&self, earlier: &Self) -> usize {
        let extra_bits = self.shift.saturating_sub(earlier.shift);
        self.root.as_ref().map_or(0, |root| root.bytes_not_in(earlier.root.as_deref(), extra_bits))
    }

    fn leaf(&self, index: usize) -> Option<&[T]> {
        let (mut page, mut shift) =
            (self.root.as_deref().filter(|_| index < self.len)?, self.shift);
        while shift > 0 {
            page = page.pages.get((index >> shift) % PAGE)?;
            shift -= BITS;
        }
        Some(&page.items)
    }
}

impl<T: Clone> SharedVec<T> {
    /// Returns the new item's index.
    pub fn push(&mut self, item: T) -> usize {
        if self.len >> self.shift == PAGE {
            self.root = Some(Page::above(self.root.take().into_iter().collect()));
            self.shift += BITS;
        }
        let leaf = self.own_leaf(self.len, false);
        if leaf.len() == leaf.capacity() {
            // Doubling would overshoot the page, and a snapshot would keep the slack.
            leaf.reserve_exact(PAGE - leaf.len());
        }
        leaf.push(item);
        self.len += 1;
        self.len - 1
    }

    pub fn truncate(&mut self, len: usize) {
        if len < self.len {
            self.own_leaf(len, true).truncate(len % PAGE);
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

    /// The leaf of `index`, which is at most the length, made or copied so that no other list has it.
    fn own_leaf(&mut self, index: usize, drops_later_pages: bool) -> &mut Vec<T> {
        let (mut shared, mut shift) =
            (self.root.get_or_insert_with(|| Page::above(Vec::new())), self.shift);
        loop {
            let page = own(shared);
            if shift == 0 {
                return &mut page.items;
            }
            let position = (index >> shift) % PAGE;
            if position == page.pages.len() {
                page.pages.push(Page::above(Vec::new()));
            } else if drops_later_pages {
                page.pages.truncate(position + 1);
            }
            (shared, shift) = (&mut page.pages[position], shift - BITS);
        }
    }
}

/// [`Rc::make_mut`], with no call where nothing is shared.
#[inline]
pub(crate) fn own<T: Clone>(shared: &mut Rc<T>) -> &mut T {
    if Rc::get_mut(shared).is_none() {
        unshare(shared);
    }
    Rc::get_mut(shared).expect("a copy is not shared")
}

#[cold]
#[inline(never)]
fn unshare<T: Clone>(shared: &mut Rc<T>) {
    Rc::make_mut(shared);
}

impl<T> Index<usize> for SharedVec<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        self.get(index).expect("the index is below the length")
    }
}

impl<T: Clone> IndexMut<usize> for SharedVec<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        assert!(index < self.len);
        &mut self.own_leaf(index, false)[index % PAGE]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn only_the_pages_that_were_written_count_as_unshared() {
        let mut list = SharedVec::<u64>::default();
        list.reach(PAGE * PAGE - 1);
        let earlier = list.clone();
        assert_eq!(list.bytes_not_in(&earlier), 0);
        (list[0], list[1], list[5 * PAGE]) = (1, 1, 1);
        assert_eq!(list.bytes_not_in(&earlier), 2 * PAGE * size_of::<u64>());
        // The tree grows a level.
        list.push(1);
        assert_eq!(list.bytes_not_in(&earlier), (2 * PAGE + 1) * size_of::<u64>());
    }

    #[test]
    fn every_copy_behaves_as_a_vec_of_its_own() {
        let mut random = Random::new(1, "lists");
        let mut copies = vec![(SharedVec::default(), Vec::new())];
        for round in 0..400 {
            let (mut shared, mut plain) = copies[random.below(copies.len())].clone();
            // Lengths at and next to those where a page or a level ends.
            let len = PAGE.pow(random.between(0, 2)) * random.below(3) + random.below(3);
            let len = len.saturating_sub(1);
            shared.truncate(len);
            plain.truncate(len);
            while plain.len() < len {
                assert_eq!(shared.push(round), plain.len());
                plain.push(round);
            }
            if let Some(index) = random.pick(0..len) {
                (shared[index], plain[index]) = (-round, -round);
            }
            copies.push((shared, plain));
        }
        for (shared, plain) in copies {
            assert!(shared.iter().eq(&plain) && shared.get(plain.len()).is_none());
            assert_eq!(shared.last(), plain.last());
            let range = random.below(plain.len() + 40)..random.below(plain.len() + 40);
            let within = plain.iter().enumerate().filter(|(index, _)| range.contains(index));
            assert!(shared.scan(range.clone()).eq(within.clone()));
            assert!(shared.scan(range.clone()).rev().eq(within.rev()));
        }
    }
}
