# Written by tests/keywords.py, from the engine's declarations.
# fmt: off

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Literal, TypeAlias, TypedDict

_Text: TypeAlias = str | int
_Texts: TypeAlias = _Text | Iterable[_Text] | Mapping[str, object]
_Number: TypeAlias = float | Decimal | str

class Itemsets(TypedDict, total=False):
    kind: Literal["frequent", "closed", "maximal", "generator"] | None
    min_support: _Number | None
    min_count: int | None
    min_value: _Number | None
    top: int | None
    most_frequent: int | None
    min_length: int | None
    max_length: int | None
    include: _Texts | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None
    sort: Literal["count", "length", "improvement", "value", "consequent_value", "excess_value", "support", "confidence", "lift", "leverage", "conviction", "jaccard", "cosine", "kulczynski", "imbalance", "certainty", "zhang", "odds_ratio", "phi", "chi_squared", "p_value", "confidence_low"] | None
    order: Literal["desc", "asc"] | None
    measures: Literal["all"] | None

class Rules(TypedDict, total=False):
    min_support: _Number | None
    min_count: int | None
    min_value: _Number | None
    top: int | None
    most_frequent: int | None
    min_length: int | None
    max_length: int | None
    include: _Texts | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None
    sort: Literal["count", "length", "improvement", "value", "consequent_value", "excess_value", "support", "confidence", "lift", "leverage", "conviction", "jaccard", "cosine", "kulczynski", "imbalance", "certainty", "zhang", "odds_ratio", "phi", "chi_squared", "p_value", "confidence_low"] | None
    order: Literal["desc", "asc"] | None
    min_confidence: _Number | None
    min_lift: _Number | None
    min_improvement: _Number | None
    antecedent: _Texts | None
    consequent: _Texts | None
    target: _Text | None
    across: _Text | None
    antecedent_in: _Texts | None
    consequent_in: _Texts | None
    max_antecedent: int | None
    max_consequent: int | None
    prune: Literal["redundant", "insignificant", "mirrored", "mirrored_pairs"] | Iterable[Literal["redundant", "insignificant", "mirrored", "mirrored_pairs"]] | None
    max_p_value: _Number | None
    adjust: Literal["none", "bonferroni", "holm", "bh"] | None
    measures: Literal["all"] | None

class Recommendations(TypedDict, total=False):
    item: _Texts | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None
    limit: int | None

class Items(TypedDict, total=False):
    search: _Text | None
    sort: Literal["count", "value"] | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None

class Transactions(TypedDict, total=False):
    include: _Texts | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None

class Insights(TypedDict, total=False):
    include: _Texts | None
    antecedent: _Texts | None
    consequent: _Texts | None
    target: _Text | None
    across: _Text | None
    antecedent_in: _Texts | None
    consequent_in: _Texts | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None

class Related(TypedDict, total=False):
    per_item: int | None
    min_count: int | None
    across: _Text | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None

class Compare(TypedDict, total=False):
    a: _Texts | None
    b: _Texts | None
    kind: Literal["rules", "frequent"] | None
    min_support: _Number | None
    min_count: int | None
    top: int | None
    min_length: int | None
    max_length: int | None
    include: _Texts | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None
    antecedent: _Texts | None
    consequent: _Texts | None
    target: _Text | None
    across: _Text | None
    antecedent_in: _Texts | None
    consequent_in: _Texts | None
    max_antecedent: int | None
    max_consequent: int | None
    prune: Literal["mirrored", "mirrored_pairs"] | None

class Counts(TypedDict, total=False):
    kind: Literal["frequent", "closed", "maximal", "generator", "rules"] | None
    min_support: _Number | None
    min_count: int | None
    min_value: _Number | None
    top: int | None
    most_frequent: int | None
    min_length: int | None
    max_length: int | None
    include: _Texts | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None
    sort: Literal["count", "length", "improvement", "value", "consequent_value", "excess_value", "support", "confidence", "lift", "leverage", "conviction", "jaccard", "cosine", "kulczynski", "imbalance", "certainty", "zhang", "odds_ratio", "phi", "chi_squared", "p_value", "confidence_low"] | None
    order: Literal["desc", "asc"] | None
    min_confidence: _Number | None
    min_lift: _Number | None
    min_improvement: _Number | None
    antecedent: _Texts | None
    consequent: _Texts | None
    target: _Text | None
    across: _Text | None
    antecedent_in: _Texts | None
    consequent_in: _Texts | None
    max_antecedent: int | None
    max_consequent: int | None
    prune: Literal["redundant", "insignificant", "mirrored", "mirrored_pairs"] | Iterable[Literal["redundant", "insignificant", "mirrored", "mirrored_pairs"]] | None
    max_p_value: _Number | None
    adjust: Literal["none", "bonferroni", "holm", "bh"] | None

class Lengths(TypedDict, total=False):
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None

class Totals(TypedDict, total=False):
    by: _Text | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None

class Evaluate(TypedDict, total=False):
    antecedent: _Texts | None
    consequent: _Texts | None
    target: _Text | None
    by: _Text | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None

class Backtest(TypedDict, total=False):
    test: _Texts | None
    limit: int | None
    where: _Texts | None
    exclude: _Texts | None
    max_transaction_length: int | None
    level: _Text | None

class Read(TypedDict, total=False):
    layout: Literal["baskets", "lines", "onehot", "table"] | None
    delimiter: _Text | None
    header: bool | None
    skip_rows: int | None
    encoding: _Text | None
    sheet: _Text | None
    transaction_column: _Texts | None
    item_column: _Text | None
    item_separator: _Text | None
    quantity_column: _Text | None
    code_column: _Text | None
    level_column: _Texts | None
    value_column: _Text | None
    price_column: _Text | None
    decimal_mark: Literal["point", "comma"] | None
    time_column: _Texts | None
    date_order: Literal["dmy", "mdy"] | None
    fill_down: bool | None
    repeat_column: _Text | None
    attribute_column: _Texts | None
    ignore_column: _Texts | None
    keep_column: _Texts | None
    split_column: _Texts | None
    mark: _Texts | None
    drop: _Texts | None
    missing: _Texts | None
    bins: _Texts | None
    fold_case: bool | None
    duplicates: Literal["refuse", "replace", "separate"] | None
    memory_limit: _Text | None
    threads: int | None

class WithProducts(TypedDict, total=False):
    key_column: _Text | None
    name_column: _Text | None
    delimiter: _Text | None
    header: bool | None
    skip_rows: int | None
    encoding: _Text | None
    sheet: _Text | None
    ignore_column: _Texts | None
    missing: _Texts | None

class SparkItemsets(TypedDict, total=False):
    kind: Literal["frequent", "closed", "maximal"] | None
    min_support: _Number | None
    min_count: int | None
    min_length: int | None
    max_length: int | None

class SparkRules(TypedDict, total=False):
    min_support: _Number | None
    min_count: int | None
    min_length: int | None
    max_length: int | None
    min_confidence: _Number | None
    min_lift: _Number | None
    max_antecedent: int | None
    max_consequent: int | None
