//! `basketry mine`: what a mining request does, for a file, with no server.

use super::input::{self, Input};
use super::resources::Resources;
use crate::allocator::Allocator;
use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::{Code, Error, Result};
use basketry_engine::page::PAGE_PARAMS;
use basketry_engine::params::{Param, Parameters, Params, Shape};
use basketry_engine::query::{Plan, Purpose, Query};
use basketry_formats::write::{self, Output, Presentation};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, mpsc};
use std::time::Duration;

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
    let groups =
        [("Mining", mining), ("Rules", rules), ("Viewing", viewing_params()), ("Reading", input::params())];
    groups.into_iter().flat_map(|(heading, params)| params.into_iter().map(move |param| (heading, param)))
}

pub fn command() -> Command {
    let flag = |(heading, param): (&'static str, Param)| {
        let flag =
            Arg::new(param.name).long(param.name.replace('_', "-")).help(param.about).help_heading(heading);
        let flag = flag.action(ArgAction::Append).allow_negative_numbers(true);
        match param.shape {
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
    params.check(&[&Vec::from_iter(all_params().map(|(_, param)| param))])?;
    let query = Query::parse(&params)?;
    let presentation = Presentation::new(&query, &params)?;
    let purpose = if flags.count { Purpose::Count } else { presentation.purpose() };
    query.check_for(purpose)?;

    let budget = Budget::with_trim(flags.resources.memory_limit()?, Allocator::trim);
    let new_work = |beside| Work::new(Account::new(&budget, beside), flags.resources.threads());
    let views = flags.input.read(&params, &new_work(0))?;
    let work = new_work(views.bytes());
    let plan = Plan::new(&views, &query, purpose)?;
    let print = |bytes: &[u8]| io::stdout().write_all(bytes).map_err(cannot_print);
    let outcome = match purpose {
        Purpose::Count => {
            print(format!("{}\n", with_progress(&work, || plan.count(&work))?.total).as_bytes())
        }
        Purpose::Stream if io::stdout().is_terminal() => write::write(&plan, &presentation, &print, &work),
        Purpose::Stream => with_progress(&work, || write::write(&plan, &presentation, &print, &work)),
        Purpose::Page => {
            let results = with_progress(&work, || plan.run(&work))?;
            if Output::parse(&params)?.format.is_some() {
                let page =
                    write::page(&results, &presentation, |offset| format!("--offset {offset}"), &work)?;
                print(&[&page[..], b"\n"].concat())
            } else {
                print(write::table(&Arc::new(results), &presentation, &work)?.as_bytes())
            }
        }
    };
    // A reader such as `head` may stop early, and that is no failure.
    outcome.or_else(|error| if error.code() == Code::Canceled { Ok(()) } else { Err(error) })
}

fn cannot_print(error: io::Error) -> Error {
    let code = if error.kind() == io::ErrorKind::BrokenPipe { Code::Canceled } else { Code::Internal };
    code.because(format!("Cannot write the results: {error}"))
}

/// Shows a bar on a terminal while `task` runs, if it runs long enough to need one.
fn with_progress<T>(work: &Work, task: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return task();
    }
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("mining {wide_bar} {percent:>3}% {elapsed}")
                .expect("the template is valid");
            let bar = ProgressBar::new(1000).with_style(style);
            while ended.recv_timeout(Duration::from_millis(200)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position((work.progress() * 1000.0) as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        task()
    })
}
