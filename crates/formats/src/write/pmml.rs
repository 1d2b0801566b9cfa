//! Rules as a PMML 4.4 `AssociationModel`, which lists the items and the sides before the rules that
//! refer to them.

use super::text::Text;
use basketry_base::budget::{Buffer, Reservation, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::Item;
use basketry_engine::results::Results;
use basketry_mining::rules::measures::Measure;
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Sink, Stack};
use hashbrown::HashTable;
use std::hash::BuildHasher;

pub const FOOTER: &str = "</AssociationModel>\n</PMML>\n";

/// The distinct sides of some rules, numbered.
pub struct SideList {
    items: Buffer<Item>,
    /// Where each side starts in `items`, and then where the last one ends.
    starts: Buffer<usize>,
    numbers: HashTable<usize>,
    memory: Reservation,
}

fn sides(items: &[Item], split: Split) -> [Vec<Item>; 2] {
    [false, true].map(|is_right| {
        let mut side: Vec<_> = (0..items.len())
            .filter(|at| (split.consequent >> at & 1 == 1) == is_right)
            .map(|at| items[at])
            .collect();
        side.sort_unstable();
        side
    })
}

fn hash(side: &[Item]) -> u64 {
    foldhash::fast::FixedState::default().hash_one(side)
}

impl SideList {
    pub fn new(results: &Results, work: &Work) -> Result<Self> {
        let account = work.account();
        let (items, starts) = (Buffer::new(account), Buffer::filled(account, 0, 1)?);
        let mut side_list = Self { items, starts, numbers: HashTable::new(), memory: account.nothing() };
        for stretch in 0..results.stretches() {
            work.check()?;
            results.replay(stretch, &mut side_list)?;
        }
        Ok(side_list)
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    fn side(&self, number: usize) -> &[Item] {
        &self.items[self.starts[number]..self.starts[number + 1]]
    }

    fn number(&self, side: &[Item]) -> Option<usize> {
        self.numbers.find(hash(side), |&number| self.side(number) == side).copied()
    }

    /// Everything up to the first itemset.
    pub fn header(&self, results: &Results, out: &mut Text, work: &Work) -> Result<()> {
        let names = results.filter().names();
        let mut is_used = Buffer::filled(work.account(), false, names.len())?;
        self.items.iter().for_each(|&item| is_used[item as usize] = true);
        let used = || (0..names.len()).filter(|&item| is_used[item]);
        let transactions = results.context().transactions;
        out.push(format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">
<Header><Application name="Basketry" version="{version}"/></Header>
<DataDictionary numberOfFields="2">
<DataField name="transaction" optype="categorical" dataType="string"/>
<DataField name="item" optype="categorical" dataType="string"/>
</DataDictionary>
<AssociationModel functionName="associationRules" numberOfTransactions="{transactions}" minimumSupport="{support}" minimumConfidence="{confidence}" numberOfItems="{items}" numberOfItemsets="{itemsets}" numberOfRules="{rules}">
<MiningSchema><MiningField name="transaction" usageType="group"/><MiningField name="item" usageType="active"/></MiningSchema>
<Output><OutputField name="recommendation" optype="categorical" dataType="string" feature="consequent" algorithm="exclusiveRecommendation" rank="1" rankBasis="confidence"/></Output>
"#,
            version = env!("CARGO_PKG_VERSION"),
            support = (f64::from(results.min_count()) / f64::from(transactions)).min(1.0),
            confidence = results.min_confidence(),
            items = used().count(),
            itemsets = self.len(),
            rules = results.total(),
        ))?;
        used().try_for_each(|item| {
            out.push(format!("<Item id=\"{item}\" value=\"{}\"/>\n", escape(names.get(item))))
        })
    }

    pub fn itemset(&self, number: usize, out: &mut Text) -> Result<()> {
        let side = self.side(number);
        out.push(format!("<Itemset id=\"{number}\" numberOfItems=\"{}\">", side.len()))?;
        side.iter().try_for_each(|item| out.push(format!("<ItemRef itemRef=\"{item}\"/>")))?;
        out.push("</Itemset>\n")
    }

    pub fn write_rules(
        &self,
        items: &[Item],
        count: u32,
        splits: &[Split],
        transactions: u32,
        out: &mut Text,
    ) -> Result<()> {
        for &split in splits {
            let [left, right] =
                sides(items, split).map(|side| self.number(&side).expect("the list has every side"));
            out.push(format!("<AssociationRule antecedent=\"{left}\" consequent=\"{right}\""))?;
            for measure in [Measure::Support, Measure::Confidence, Measure::Lift, Measure::Leverage] {
                let mut digits = zmij::Buffer::new();
                let value = digits.format(measure.of(split.contingency(count, transactions)));
                [" ", measure.name(), "=\"", value, "\""].into_iter().try_for_each(|part| out.push(part))?;
            }
            out.push("/>\n")?;
        }
        Ok(())
    }
}

impl RuleSink for SideList {
    fn rules(&mut self, items: &mut Stack, _: u32, splits: &[Split]) -> Result<()> {
        // A table that grows holds its old and its new buckets for a moment.
        self.memory.resize((self.len() + 2 * splits.len()) * 32)?;
        for side in splits.iter().flat_map(|&split| sides(items, split)) {
            if self.number(&side).is_none() {
                self.items.extend_from_slice(&side)?;
                self.starts.push(self.items.len())?;
                let Self { items, starts, numbers, .. } = self;
                numbers.insert_unique(hash(&side), numbers.len(), |&number| {
                    hash(&items[starts[number]..starts[number + 1]])
                });
            }
        }
        Ok(())
    }
}

impl Sink for SideList {
    fn group(&mut self, _: Group) -> Result<()> {
        unreachable!("PMML is refused for itemsets")
    }
}

/// Text for an attribute. XML 1.0 cannot hold most control characters, so they become their printable pictures.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => escaped += &format!("&#{};", u32::from(c)),
            '\0'..' ' => escaped.extend(char::from_u32(0x2400 + u32::from(c))),
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(c),
        }
    }
    escaped
}
