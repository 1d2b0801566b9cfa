//! A whole result, piece by piece.

use super::pmml::{self, SideList};
use super::presentation::{OutputFormat, Presentation};
use super::records::csv_header;
use super::text::Text;
use super::writer::{Outlet, Writer};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::query::Plan;
use basketry_engine::results::{Measurer, Results, Window};
use std::sync::Arc;

/// About how many bytes a chunk has.
const CHUNK: usize = 1 << 20;

enum Stage {
    Header,
    /// The next of PMML's itemsets.
    SideList(usize),
    /// The next stretch or, when sorted, the next position.
    Rows(usize),
    Done,
}

/// Held results as text. It works only when asked for a chunk, so a slow reader keeps no thread busy.
pub struct Stream {
    results: Arc<Results>,
    presentation: Presentation,
    stage: Stage,
    side_list: Option<SideList>,
    window: Option<Window>,
}

impl Stream {
    pub fn new(results: Arc<Results>, presentation: Presentation) -> Self {
        Self { results, presentation, stage: Stage::Header, side_list: None, window: None }
    }

    /// The next bytes, or none at the end. The first call does whatever can fail before any text is made.
    pub fn next_chunk(&mut self, work: &Work) -> Result<Option<Vec<u8>>> {
        let mut text = Text::new(work.account());
        if let Stage::Header = self.stage {
            match self.presentation.format {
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
                None => Stage::Rows(0),
            };
        }
        if let Stage::Rows(next) = self.stage {
            text = self.rows(next, text, work)?;
        }
        Ok(Some(text.into_bytes()).filter(|chunk| !chunk.is_empty()))
    }

    fn rows(&mut self, mut next: usize, text: Text, work: &Work) -> Result<Text> {
        let Self { results, presentation, side_list, window, stage } = self;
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
        let end = if presentation.is_sorted { results.total() } else { results.stretches() };
        while next < end && writer.text.len() < CHUNK {
            work.check()?;
            if !presentation.is_sorted {
                results.replay(next, &mut writer)?;
                next += 1;
                continue;
            }
            let sorted = match window.take().filter(|window| window.range().contains(&next)) {
                Some(sorted) => sorted,
                None => results.window_from(presentation.sort, next, usize::MAX, work)?,
            };
            let rows = next..sorted.range().end.min(next + 256);
            next = rows.end;
            window.insert(sorted).replay(rows, &mut writer)?;
        }
        *stage = if next < end { Stage::Rows(next) } else { Stage::Done };
        if next == end && side_list.is_some() {
            writer.text.push(pmml::FOOTER)?;
        }
        Ok(writer.text)
    }
}

/// Mines and writes a whole result. When no order is needed, each thread's lines go out as it finds
/// them, and no results are held.
pub fn write(plan: &Plan, presentation: &Presentation, outlet: Outlet, work: &Work) -> Result<()> {
    let needs_all = presentation.is_sorted || presentation.format == OutputFormat::Pmml;
    if needs_all || !plan.can_stream(presentation.extras(plan)?) {
        let mut stream = Stream::new(Arc::new(plan.run(work)?), presentation.clone());
        while let Some(chunk) = stream.next_chunk(work)? {
            outlet(&chunk)?;
        }
        return Ok(());
    }
    let header = std::sync::OnceLock::new();
    let writers = plan.stream(work, |context| {
        if presentation.format == OutputFormat::Csv {
            header.get_or_init(|| outlet(csv_header(presentation, plan, context)?.as_bytes())).clone()?;
        }
        Ok(Writer::new(plan, presentation, Measurer::new(context, work), usize::MAX, work)?
            .sending_to(outlet))
    })?;
    writers.into_iter().try_for_each(Writer::finish)
}
