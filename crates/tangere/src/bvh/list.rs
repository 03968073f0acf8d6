//! A short list that is added to without a branch.

/// The most that a list holds.
pub(super) const ROOM: usize = 64;

pub(super) struct List<T> {
    /// With room for the write past the end.
    items: [T; 2 * ROOM],
    pub(super) count: usize,
}

impl<T: Copy + Default> List<T> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { items: [T::default(); 2 * ROOM], count: 0 }
    }

    #[inline(always)]
    pub(super) fn push_if(&mut self, belongs: bool, item: T) {
        self.items[self.count % (2 * ROOM)] = item;
        self.count += usize::from(belongs);
    }

    #[inline(always)]
    pub(super) fn get(&self, at: usize) -> T {
        self.items[at % (2 * ROOM)]
    }

    /// Empties it, and returns how many it held. Those can still be read in order while it is
    /// refilled with at most one for each.
    #[inline(always)]
    pub(super) fn restart(&mut self) -> usize {
        std::mem::take(&mut self.count)
    }

    #[inline(always)]
    pub(super) fn drain(&mut self) -> &[T] {
        let count = self.restart();
        &self.items[..count]
    }
}
