//! The one error type, and the one table from error to code and status.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a form that programs can match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidParameter,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    AlreadyExists,
    DuplicateTransactions,
    NoResults,
    StaleVersion,
    Canceled,
    TooLarge,
    UnreadableData,
    AmbiguousData,
    EmptyDataset,
    UnknownItem,
    TimeLimit,
    TooManyResults,
    Internal,
    Busy,
    StorageFull,
}

impl Code {
    /// The HTTP status and the title of the problem document.
    pub fn status_and_title(self) -> (u16, &'static str) {
        match self {
            Self::InvalidParameter => (400, "Invalid parameter"),
            Self::Unauthorized => (401, "A key is needed"),
            Self::Forbidden => (403, "Not allowed"),
            Self::NotFound => (404, "Not found"),
            Self::MethodNotAllowed => (405, "Method not allowed"),
            Self::AlreadyExists => (409, "Already exists"),
            Self::DuplicateTransactions => (409, "Another part has these transactions"),
            Self::NoResults => (409, "The job has no results"),
            Self::StaleVersion => (409, "The dataset was replaced"),
            Self::Canceled => (409, "Canceled"),
            Self::TooLarge => (413, "Too large"),
            Self::UnreadableData => (422, "The data cannot be read"),
            Self::AmbiguousData => (422, "The data can be read in several ways"),
            Self::EmptyDataset => (422, "The data holds no transactions"),
            Self::UnknownItem => (422, "Unknown item"),
            Self::TimeLimit => (422, "Time limit reached"),
            Self::TooManyResults => (422, "Too many results"),
            Self::Internal => (500, "Internal error"),
            Self::Busy => (503, "The service is busy"),
            Self::StorageFull => (507, "The disk is full"),
        }
    }

    /// An error of this kind, whose `detail` names the cause.
    pub fn because(self, detail: impl Into<String>) -> Error {
        Error(Box::new(Failure { code: self, detail: detail.into(), hint: None, extra: Map::new() }))
    }
}

/// A failure, with its cause and what to do instead. It is one pointer wide, so that a `Result`
/// costs the search nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error(Box<Failure>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Failure {
    code: Code,
    detail: String,
    hint: Option<String>,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

impl Error {
    /// What a client is told of a panic.
    pub fn panicked() -> Self {
        Code::Internal.because("The work failed unexpectedly").hint("The service's log has the cause.")
    }

    /// What work that was stopped at its time limit fails with.
    pub fn out_of_time(limit: std::time::Duration) -> Self {
        Code::TimeLimit
            .because(format!("The work did not finish within its limit of {limit:?}"))
            .hint("Raise the threshold, set `max_length`, or submit a job, which may run longer.")
    }

    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The cause.
    pub fn detail(&self) -> &str {
        &self.0.detail
    }

    /// What to do instead.
    pub fn advice(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The fields that [`Self::with`] added.
    pub fn extra(&self) -> &Map<String, Value> {
        &self.0.extra
    }

    /// Says what to do instead.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Says which of several inputs it is about.
    pub fn within(mut self, input: &str) -> Self {
        self.0.detail = format!("{input}: {}", self.0.detail);
        self
    }

    /// Adds a field to the problem document, such as `suggested_min_count`.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.0.extra.insert(field.to_owned(), value.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0.detail))?;
        self.0.hint.iter().try_for_each(|hint| write!(f, "\nhint: {}", printable(hint)))
    }
}

impl std::error::Error for Error {}

/// `text` with its control characters spelled out, so that a name in it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// The candidates that `word` may be a misspelling or a part of, best first.
pub fn near<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<&'a str> {
    // Edit distance is quadratic, and the start of a long name is enough to recognise it.
    let fold = |text: &str| text.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let word = fold(word);
    let mut scored: Vec<(f64, &str)> = Vec::new();
    for candidate in candidates {
        let folded = fold(candidate);
        let part = if folded.contains(&word) { 0.5 } else { 0.0 };
        let score = strsim::normalized_damerau_levenshtein(&word, &folded) + part;
        if score >= 0.5 {
            scored.push((score, candidate));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(most).map(|(_, candidate)| candidate).collect()
}
