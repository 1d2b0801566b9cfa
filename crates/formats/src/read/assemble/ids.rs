//! Transaction ids in order of first appearance.

use super::interner::Interner;
use super::vocabulary::count;
use crate::read::block::Cell;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::dataset::Texts;

pub struct Ids {
    pub texts: Texts,
    /// While ids only rise, as in most exports, a new one cannot have been seen and needs no look-up.
    index: Option<Interner>,
}

impl Ids {
    pub fn new(work: &Work) -> Self {
        Self { texts: Texts::new(work.account()), index: None }
    }

    /// Adds the id of a new transaction, which is its position if it has none.
    pub fn push(&mut self, id: &str) -> Result<()> {
        if id.is_empty() { self.texts.push(&(self.texts.len() + 1).to_string()) } else { self.texts.push(id) }
    }

    /// Call it before each [position](Self::position) of `ids` is asked for. It brings the next few into the cache, in a
    /// loop so short that they wait for memory together.
    #[inline]
    pub fn look_ahead(&self, ids: &Texts, at: usize) {
        const FEW: usize = 128;
        if let Some(index) = self.index.as_ref().filter(|_| at.is_multiple_of(FEW)) {
            for at in at..ids.len().min(at + FEW) {
                std::hint::black_box(index.get(0, Cell::of(ids.get(at))));
            }
        }
    }

    /// The position of the transaction with this id, which is added if it is new.
    #[inline]
    pub fn position(&mut self, id: &str, work: &Work) -> Result<u32> {
        let next = count(self.texts.len())?;
        if self.index.is_none() && next > 0 {
            let last = self.texts.get(next as usize - 1);
            match (id.len(), id).cmp(&(last.len(), last)) {
                std::cmp::Ordering::Equal => return Ok(next - 1),
                std::cmp::Ordering::Less => self.index = Some(self.build_index(work)?),
                std::cmp::Ordering::Greater => {}
            }
        }
        if let Some(index) = &mut self.index {
            let cell = Cell::of(id);
            if let Some(position) = index.get(0, cell) {
                return Ok(position);
            }
            index.insert(0, cell, next)?;
        }
        self.texts.push(id)?;
        Ok(next)
    }

    #[cold]
    fn build_index(&self, work: &Work) -> Result<Interner> {
        let mut index = Interner::new(work.account());
        for (id, position) in self.texts.iter().zip(0..) {
            index.insert(0, Cell::of(id), position)?;
            if position % (1 << 16) == 0 {
                work.check()?;
            }
        }
        Ok(index)
    }
}
