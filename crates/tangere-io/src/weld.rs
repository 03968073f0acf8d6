//! Giving equal positions one number.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::error::Result;
use crate::limits::Budget;

/// STL repeats each vertex for every triangle at it, which would take six times the memory.
pub(crate) struct Welder {
    pub(crate) vertices: Vec<[f64; 3]>,
    /// Each vertex's number, and enough of its hash to grow the table without reading it again.
    numbers: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Welder {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self {
            vertices: Vec::with_capacity(capacity),
            numbers: HashTable::with_capacity(capacity),
            hasher: RandomState::default(),
        }
    }

    #[inline]
    pub(crate) fn number(&mut self, position: [f64; 3], budget: &Budget) -> Result<u32> {
        // Adding zero turns −0 into 0.
        let [x, y, z] = position.map(|value| (value + 0.0).to_bits());
        let hash = (self.hasher.hash_one((x, y, z)) >> 32) as u32;
        // The table takes its slot from the low bits, and its tag from the high ones.
        let widen = |hash: u32| u64::from(hash).wrapping_mul(0x9e37_79b9_0000_0001);
        let is_same = |&(number, _): &(u32, u32)| self.vertices[number as usize] == position;
        if let Some(&(number, _)) = self.numbers.find(widen(hash), is_same) {
            return Ok(number);
        }
        budget.spend::<[f64; 3]>(1)?;
        let number = self.vertices.len() as u32;
        self.numbers.insert_unique(widen(hash), (number, hash), |&(_, hash)| widen(hash));
        self.vertices.push(position);
        Ok(number)
    }
}
