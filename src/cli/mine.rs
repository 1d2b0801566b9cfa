//! `basketry mine`: what a mining request does, for a file, with no server.

use super::input::{self, Input};
use super::report::{self, LISTING_KINDS, Wish};
use super::resources::Resources;
use crate::allocator::Allocator;
use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::page::PAGE_PARAMS;
use basketry_engine::params::{Param, Parameters, Params, Shape};
use basketry_engine::query::{Kind, Query};
use basketry_formats::write::{LISTING_FORMAT, Output};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use std::collections::HashSet;

/// The flag that says which of the others apply. It has more values than a query's `kind`.
const KIND: Param = Param::new("kind", Shape::Text, "What to list: `frequent` itemsets by default.");

/// Mine files and print the results
#[derive(Args)]
struct Flags {
    #[command(flatten)]
    input: Input,
    /// Print only the number of results
    #[arg(long, conflicts_with_all = viewing_params().into_iter().map(|param| param.name))]
    count: bool,
    #[command(flatten)]
    resources: Resources,
}

fn viewing_params() -> Vec<Param> {
    [&Output::params(), PAGE_PARAMS].concat()
}

/// Every parameter that is a flag, under its heading in the help.
fn all_params() -> impl Iterator<Item = (&'static str, Param)> {
    let (rules, mining) = Query::params().into_iter().partition(|param| param.is_for_rules);
    let groups = [
        ("Mining", mining),
        ("Rules", rules),
        ("Other kinds", LISTING_KINDS.iter().flat_map(|kind| (kind.params)()).collect()),
        ("Viewing", viewing_params()),
        ("Reading", input::params()),
    ];
    let mut seen = HashSet::new();
    let all = groups
        .into_iter()
        .flat_map(|(heading, params)| params.into_iter().map(move |param| (heading, param)));
    all.filter(move |(_, param)| seen.insert(param.name))
}

pub fn command() -> Command {
    let flag = |(heading, param): (&'static str, Param)| {
        let flag =
            Arg::new(param.name).long(param.name.replace('_', "-")).help(param.about).help_heading(heading);
        let flag = flag.action(ArgAction::Append).allow_negative_numbers(true);
        match param.shape {
            _ if param.name == KIND.name => {
                let kinds = Kind::NAMES.iter().copied().chain(LISTING_KINDS.iter().map(|kind| kind.name));
                flag.help(KIND.about).value_name("NAME").value_parser(Vec::from_iter(kinds))
            }
            Shape::Text | Shape::Texts => flag.value_name("TEXT"),
            Shape::Decimal | Shape::Share => flag.value_name("NUMBER"),
            Shape::Integer { .. } => flag.value_name("N"),
            Shape::Boolean => flag.value_name("true|false").num_args(0..=1).default_missing_value("true"),
            Shape::Choice(choices) | Shape::Choices(choices) => {
                flag.value_name("NAME").value_parser(choices.to_vec())
            }
        }
    };
    Flags::augment_args(Command::new("mine")).args(all_params().map(flag))
}

pub fn run(arguments: &ArgMatches) -> Result<()> {
    let flags = Flags::from_arg_matches(arguments).expect("clap has checked the flags");
    let values =
        |name| arguments.get_many::<String>(name).into_iter().flatten().map(move |value| (name, value));
    let params: Params = all_params().flat_map(|(_, param)| values(param.name)).collect();
    let (sources, counts) = (flags.input.sources(), flags.count);
    let listing = LISTING_KINDS.iter().find(|kind| params.texts(&KIND).eq([kind.name]));
    let printer = if let Some(kind) = listing {
        let params = params.clone().without(KIND.name);
        params.check(&[&(kind.params)(), &[LISTING_FORMAT], PAGE_PARAMS, &input::params()])?;
        (kind.printer)(kind, Wish { params, sources, counts })?
    } else {
        params.check(&[&Query::params(), &viewing_params(), &input::params()])?;
        report::mined(Wish { params: params.clone(), sources, counts })?
    };

    let budget = Budget::with_trim(flags.resources.memory_limit()?, Allocator::trim);
    let new_work = |beside| Work::new(Account::new(&budget, beside), flags.resources.threads());
    let views = flags.input.read(&params, &new_work(0))?;
    let outcome = printer(&views, &new_work(views.bytes()));
    // A reader such as `head` may stop early, and that is no failure.
    outcome.or_else(|error| if error.code() == Code::Canceled { Ok(()) } else { Err(error) })
}
