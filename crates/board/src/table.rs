//! Lists of varying length, stored end to end.

/// A list for each index, in two flat arrays.
#[derive(Clone, Debug)]
pub struct Table<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Table<T> {
    /// The list at `index`; empty if there is no such list, as for a site in a hand.
    #[inline]
    pub fn get(&self, index: u32) -> &[T] {
        match self.starts.get(index as usize..index as usize + 2) {
            Some(&[start, end]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every item of every list.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where the list at `index` begins in [`Self::items`].
    pub(super) fn start(&self, index: u32) -> usize {
        self.starts[index as usize] as usize
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Table<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut table = Self {
            starts: vec![0],
            items: Vec::new(),
        };
        for list in lists {
            table.items.extend(list);
            table.starts.push(table.items.len() as u32);
        }
        table
    }
}
