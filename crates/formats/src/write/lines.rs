//! Held itemsets or rules in a text format.

use super::export::OutputFormat;
use super::pmml::{self, SideList};
use super::presentation::Presentation;
use super::records::csv_header;
use super::replay::Replay;
use super::text::{CHUNK, Text};
use super::writer::Writer;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::results::Results;
use std::sync::Arc;

enum Stage {
    Header,
    /// The next of PMML's itemsets.
    SideList(usize),
    Rows,
    Done,
}

pub struct LineStream {
    results: Arc<Results>,
    presentation: Presentation,
    stage: Stage,
    side_list: Option<SideList>,
    replay: Replay,
}

impl LineStream {
    pub fn new(results: Arc<Results>, presentation: Presentation) -> Self {
        let replay = Replay::all(&results, &presentation);
        Self { results, presentation, stage: Stage::Header, side_list: None, replay }
    }

    pub fn next_chunk(&mut self, work: &Work) -> Result<Option<Vec<u8>>> {
        let mut text = Text::new(work.account());
        if let Stage::Header = self.stage {
            match self.presentation.format() {
                OutputFormat::Csv => {
                    text.push(csv_header(&self.presentation, self.results.plan(), self.results.context())?)?
                }
                OutputFormat::Pmml => self.side_list.insert(SideList::new(&self.results, work)?).header(
                    &self.results,
                    &mut text,
                    work,
                )?,
                _ => {}
            }
            self.stage = Stage::SideList(0);
        }
        while let Stage::SideList(number) = self.stage
            && text.len() < CHUNK
        {
            self.stage = match self.side_list.as_ref().filter(|side_list| number < side_list.len()) {
                Some(side_list) => {
                    side_list.itemset(number, &mut text).map(|()| Stage::SideList(number + 1))?
                }
                None => Stage::Rows,
            };
        }
        if let Stage::Rows = self.stage {
            text = self.rows(text, work)?;
        }
        Ok(text.into_chunk())
    }

    fn rows(&mut self, text: Text, work: &Work) -> Result<Text> {
        let Self { results, presentation, side_list, replay, stage } = self;
        let sources = results.sources(presentation.extras(results.plan())?, work)?;
        let mut writer = match &*side_list {
            Some(side_list) => Writer::pmml(side_list, results.context().transactions, work),
            None => Writer::new(
                results.plan(),
                presentation,
                sources.measurer(work),
                results.total().min(1 << 12),
                work,
            )?,
        };
        writer.text = text;
        // Room for the whole chunk at once spares it being copied as it grows.
        writer.text.write(CHUNK.min(64 * results.total()), |_| ())?;
        while !replay.is_done() && writer.text.len() < CHUNK {
            replay.step(results, &mut writer, work)?;
        }
        if replay.is_done() {
            *stage = Stage::Done;
            writer.text.push(if side_list.is_some() { pmml::FOOTER } else { "" })?;
        }
        Ok(writer.text)
    }
}
