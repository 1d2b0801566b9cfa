//! A whole result, piece by piece.

use super::pmml::{self, Catalog};
use super::records::csv_header;
use super::text::Text;
use super::writer::{Outlet, Writer};
use super::{Format, Presentation};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::query::{Plan, Results, Window};
use std::sync::Arc;

/// About how many bytes a chunk has.
const CHUNK: usize = 1 << 20;

enum Stage {
    Header,
    /// The next of PMML's itemsets.
    Catalog(usize),
    /// The next block or, when sorted, the next position.
    Rows(usize),
    Done,
}

/// Held results as text. It works only when asked for a chunk, so a slow reader keeps no thread busy.
pub struct Stream {
    results: Arc<Results>,
    presentation: Presentation,
    stage: Stage,
    catalog: Option<Catalog>,
    window: Option<Window>,
}

impl Stream {
    pub fn new(results: Arc<Results>, presentation: Presentation) -> Self {
        Self { results, presentation, stage: Stage::Header, catalog: None, window: None }
    }

    /// The next bytes, or none at the end. The first call does whatever can fail before any text is made.
    pub fn next_chunk(&mut self, work: &Work) -> Result<Option<Vec<u8>>> {
        let mut text = Text::new(work.account());
        if let Stage::Header = self.stage {
            match self.presentation.format {
                Format::Csv => text.push(csv_header(&self.presentation, self.results.context()))?,
                Format::Pmml => self.catalog.insert(Catalog::new(&self.results, work)?).header(
                    &self.results,
                    &mut text,
                    work,
                )?,
                _ => {}
            }
            self.stage = Stage::Catalog(0);
        }
        while let Stage::Catalog(number) = self.stage
            && text.len() < CHUNK
        {
            self.stage = match self.catalog.as_ref().filter(|catalog| number < catalog.len()) {
                Some(catalog) => catalog.itemset(number, &mut text).map(|()| Stage::Catalog(number + 1))?,
                None => Stage::Rows(0),
            };
        }
        if let Stage::Rows(next) = self.stage {
            text = self.rows(next, text, work)?;
        }
        Ok(Some(text.into_bytes()).filter(|chunk| !chunk.is_empty()))
    }

    fn rows(&mut self, mut next: usize, text: Text, work: &Work) -> Result<Text> {
        let Self { results, presentation, catalog, window, stage } = self;
        let mut writer =
            Writer::of(results, presentation, catalog.as_ref(), results.total().min(1 << 12), work)?;
        writer.text = text;
        // Room for the whole chunk at once spares it being copied as it grows.
        writer.text.write(CHUNK.min(64 * results.total()), |_| ())?;
        let end = if presentation.is_sorted { results.total() } else { results.blocks() };
        while next < end && writer.text.len() < CHUNK {
            work.check()?;
            if !presentation.is_sorted {
                results.replay(next, &mut writer)?;
                next += 1;
                continue;
            }
            let sorted = match window.take().filter(|window| window.range().contains(&next)) {
                Some(sorted) => sorted,
                None => {
                    let rows = (work.account().most() / 1024).clamp(1 << 10, 1 << 22);
                    results.window(presentation.sort, next..end.min(next + rows), work)?
                }
            };
            let rows = next..sorted.range().end.min(next + 256);
            next = rows.end;
            window.insert(sorted).replay(rows, &mut writer)?;
        }
        *stage = if next < end { Stage::Rows(next) } else { Stage::Done };
        if next == end && catalog.is_some() {
            writer.text.push(pmml::FOOTER)?;
        }
        Ok(writer.text)
    }
}

/// Mines and writes a whole result. When no order is needed, each thread's lines go out as it finds
/// them, and no results are held.
pub fn write(plan: &Plan, presentation: &Presentation, outlet: Outlet, work: &Work) -> Result<()> {
    let needs_all =
        presentation.is_sorted || presentation.all_measures || presentation.format == Format::Pmml;
    if needs_all || !plan.can_stream() {
        let mut stream = Stream::new(Arc::new(plan.run(work)?), presentation.clone());
        while let Some(chunk) = stream.next_chunk(work)? {
            outlet(&chunk)?;
        }
        return Ok(());
    }
    let header = std::sync::OnceLock::new();
    let writers = plan.stream(work, |context| {
        if presentation.format == Format::Csv {
            header.get_or_init(|| outlet(csv_header(presentation, context).as_bytes())).clone()?;
        }
        Writer::direct(presentation, &plan.dataset().names, context, outlet, work)
    })?;
    writers.into_iter().try_for_each(Writer::finish)
}
