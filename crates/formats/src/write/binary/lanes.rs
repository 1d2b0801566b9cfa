//! Encoding a table on several threads, and writing it in order.

use super::encoder::{EncodedRows, Pipe, TableEncoder};
use crate::write::tabular::{Portion, Portions, ResultTable};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::Result;
use std::collections::VecDeque;

/// Each lane needs this much of the memory that the work may have.
const LANE_ROOM: usize = 128 << 20;

/// A portion of the table, on its way into the file.
struct Lane<Piece> {
    /// None once all its rows are in pieces.
    rest: Option<Portion>,
    piece: Option<Piece>,
    memory: Reservation,
}

impl<Piece: EncodedRows> Lane<Piece> {
    fn fill(&mut self, mut piece: Piece, most: usize, table: &ResultTable, work: &Work) -> Result<()> {
        while piece.bytes() < most
            && let Some(rest) = &mut self.rest
        {
            let batch = rest(table.empty_batch(work), work)?;
            if batch.len() == 0 {
                self.rest = None;
                break;
            }
            // A batch is copied to Arrow's layout, and again as it is encoded. Then the piece moves into the pipe.
            self.memory.resize(2 * piece.bytes() + 3 * batch.bytes())?;
            piece.add(batch)?;
        }
        self.piece = Some(piece);
        Ok(())
    }
}

pub struct Lanes<Encoder: TableEncoder> {
    table: ResultTable,
    encoder: Encoder,
    portions: Portions,
    /// In the order of their rows.
    lanes: VecDeque<Lane<Encoder::Piece>>,
    most_lanes: usize,
    /// A piece ends once it takes this much.
    piece_bytes: usize,
    pipe: Pipe,
    /// For what the encoder and the pipe hold.
    memory: Reservation,
}

impl<Encoder: TableEncoder> Lanes<Encoder> {
    pub fn new(table: ResultTable, encoder: Encoder, pipe: Pipe, work: &Work) -> Self {
        let most_lanes = (work.account().most() / LANE_ROOM).clamp(1, work.threads());
        Self {
            portions: table.portions(if most_lanes > 1 { Encoder::BATCHES } else { 1 << 20 }),
            table,
            encoder,
            lanes: VecDeque::new(),
            most_lanes,
            piece_bytes: (work.account().most() / 16 / most_lanes).min(Encoder::BATCHES << 21),
            pipe,
            memory: work.account().nothing(),
        }
    }

    /// Writes some more of the table, and says whether that was the end of the file.
    pub fn advance(&mut self, work: &Work) -> Result<bool> {
        while self.lanes.len() < self.most_lanes
            && let Some(portion) = (self.portions)(work)?
        {
            self.lanes.push_back(Lane { rest: Some(portion), piece: None, memory: work.account().nothing() });
        }
        self.memory.resize(self.pipe.bytes() + 2 * self.encoder.bytes())?;
        if self.lanes.is_empty() {
            return self.encoder.finish().map(|()| true);
        }
        let waiting = self.lanes.iter_mut().filter(|lane| lane.piece.is_none());
        let tasks: Vec<_> =
            waiting.map(|lane| Ok((lane, self.encoder.new_piece()?))).collect::<Result<_>>()?;
        work.map(tasks, |(lane, piece)| lane.fill(piece, self.piece_bytes, &self.table, work))?;
        while let Some(lane) = self.lanes.front_mut()
            && let Some(piece) = lane.piece.take()
        {
            self.encoder.append(piece)?;
            lane.memory.shrink_to(0);
            self.memory.resize(self.pipe.bytes() + 2 * self.encoder.bytes())?;
            self.lanes.pop_front_if(|lane| lane.rest.is_none());
        }
        Ok(false)
    }
}
