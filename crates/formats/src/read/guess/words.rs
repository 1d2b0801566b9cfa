//! What a column's name says about it.

const ORDERS: &[&str] = &[
    "transaction",
    "trans",
    "txn",
    "trx",
    "tx",
    "tid",
    "order",
    "invoice",
    "basket",
    "cart",
    "receipt",
    "bill",
    "ticket",
    "session",
    "visit",
    "sale",
    "purchase",
    "check",
    "playlist",
    "bestellung",
    "bestell",
    "auftrag",
    "auftrags",
    "rechnung",
    "rechnungs",
    "beleg",
    "bon",
    "commande",
    "facture",
    "panier",
    "pedido",
    "factura",
    "transaccion",
    "transacción",
    "transaktion",
    "ordine",
    "transaksi",
];
const PEOPLE: &[&str] = &[
    "customer",
    "cust",
    "client",
    "user",
    "member",
    "shopper",
    "buyer",
    "visitor",
    "household",
    "account",
    "patient",
    "student",
    "person",
    "kunde",
    "kunden",
    "cliente",
];
const ITEMS: &[&str] = &[
    "item",
    "product",
    "prod",
    "article",
    "goods",
    "good",
    "material",
    "dish",
    "movie",
    "film",
    "book",
    "track",
    "song",
    "artist",
    "page",
    "ingredient",
    "course",
    "drug",
    "artikel",
    "produkt",
    "produit",
    "producto",
    "articulo",
    "artículo",
    "produto",
    "prodotto",
    "produk",
];
const ITEM_CODES: &[&str] =
    &["sku", "stockcode", "upc", "ean", "gtin", "barcode", "asin", "isbn", "plu", "url"];
const DESCRIPTIONS: &[&str] = &["description", "desc", "title", "bezeichnung", "beschreibung", "descripcion"];
const QUANTITIES: &[&str] = &[
    "quantity",
    "qty",
    "units",
    "pcs",
    "menge",
    "anzahl",
    "quantite",
    "quantité",
    "qte",
    "cantidad",
    "quantidade",
    "quantita",
    "quantità",
    "aantal",
];
const PLACES: &[&str] = &["store", "shop", "branch", "outlet", "till", "register", "filiale"];
const CONTEXTS: &[&str] = &[
    "country",
    "region",
    "city",
    "state",
    "location",
    "channel",
    "segment",
    "weekday",
    "dayofweek",
    "dow",
    "month",
    "year",
    "season",
    "hour",
    "payment",
    "paymentmethod",
    "gender",
    "sex",
    "land",
    "pays",
];
const DATES: &[&str] = &["date", "day", "datum", "fecha"];
const MEASURES: &[&str] =
    &["price", "amount", "total", "cost", "revenue", "discount", "rating", "time", "timestamp"];
const OTHERS: &[&str] =
    &["name", "age", "class", "type", "category", "value", "label", "status", "count", "color"];

/// How a name may end, or begin, to say that its column holds ids.
const ID_MARKS: &[&str] = &["id", "no", "nr", "num", "number", "nummer", "code", "key", "ref", "uuid"];

/// A column's name in lower case, with only its letters and digits.
pub struct Name(String);

impl Name {
    pub fn new(name: &str) -> Self {
        Self(name.chars().take(64).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect())
    }

    /// How surely the name is one of `stems` with one of `marks`: 2 if it is just that, 1 if it ends so.
    fn fit(&self, stems: &[&str], marks: &[&str]) -> u8 {
        let fit = |bare: &str, may_end: bool| match stems {
            _ if stems.contains(&bare) => 2,
            _ => u8::from(may_end && stems.iter().any(|stem| stem.len() > 3 && bare.ends_with(stem))),
        };
        let with_mark = |mark: &&str| {
            let after = self.0.strip_suffix(mark).map_or(0, |bare| fit(bare, true));
            after.max(self.0.strip_prefix(mark).map_or(0, |bare| fit(bare, false)))
        };
        marks.iter().map(with_mark).max().unwrap_or(0)
    }

    /// How well the name suits a transaction's id; 0 if not at all.
    pub fn order_rank(&self) -> u8 {
        match (self.fit(ORDERS, &["id"]), self.fit(ORDERS, ID_MARKS), self.fit(ORDERS, &[""])) {
            (2, ..) => 4,
            (_, 2, _) => 3,
            (.., 2) => 2,
            (_, 1, _) => 1,
            _ => 0,
        }
    }

    pub fn is_person(&self) -> bool {
        self.fit(PEOPLE, ID_MARKS) > 0 || self.fit(PEOPLE, &["", "name"]) == 2
    }

    /// Whether the name says "id" and no more.
    pub fn is_bare_id(&self) -> bool {
        ["id", "identifier", "rowid", "uuid"].contains(&&*self.0)
    }

    /// Whether the name is one that pandas, R or a spreadsheet gives a column of row numbers.
    pub fn is_index(&self) -> bool {
        ["", "unnamed0", "index", "indexlevel0", "rownames"].contains(&&*self.0)
    }

    pub fn says_id(&self) -> bool {
        self.0.ends_with("id") || self.is_bare_id() || self.order_rank() > 0 || self.is_person()
    }

    /// How well the name suits the item of an order line; 0 if not at all. Names rank above codes.
    pub fn item_rank(&self) -> u8 {
        let names = self
            .fit(ITEMS, &["name", "title", "detail", "nom", "nombre"])
            .max(self.fit(ITEMS, DESCRIPTIONS).min(1));
        let codes = self.fit(ITEMS, ID_MARKS).max(self.fit(ITEM_CODES, &["", "id", "code"]));
        match (names, self.fit(ITEMS, &["", "s", "purchased", "bought"]), codes) {
            (2, ..) => 7,
            (1, ..) => 6,
            (_, 2, _) => Self::PLAIN_ITEM,
            _ if DESCRIPTIONS.contains(&&*self.0) => 4,
            (.., 2) => Self::ITEM_CODE,
            (_, 1, _) | (.., 1) => 1,
            _ => 0,
        }
    }

    /// The rank of `item` or `product`, which may hold names or codes.
    pub const PLAIN_ITEM: u8 = 5;
    pub const ITEM_CODE: u8 = 3;

    /// Whether the name suits a cell that lists items.
    pub fn is_list(&self) -> bool {
        self.list_fit() > 0
    }

    fn list_fit(&self) -> u8 {
        let plural =
            self.fit(ITEMS, &["s", "list", "slist", "set", "sets", "ids", "names", "sbought", "spurchased"]);
        plural.max(self.fit(&["basket", "cart", "transaction"], &["", "s"]).max(self.fit(&["sku"], &["s"])))
    }

    pub fn quantity_rank(&self) -> u8 {
        let is_part = ["quantity", "qty"].iter().any(|word| self.0.contains(word));
        let is_other = ["return", "refund", "stock", "hand", "per", "cancel", "back", "free"];
        let is_part = is_part && !is_other.iter().any(|word| self.0.contains(word));
        if self.fit(QUANTITIES, &["", "sold", "ordered"]) == 2 { 2 } else { is_part.into() }
    }

    /// Whether the name is of a place that may number its own receipts.
    pub fn is_place(&self) -> bool {
        self.fit(PLACES, &["", "name"]).max(self.fit(PLACES, ID_MARKS)) == 2
    }

    /// Whether the name is of something that transactions are commonly compared by.
    pub fn is_context(&self) -> bool {
        self.is_place() || self.fit(CONTEXTS, &["", "name", "code", "id"]) > 0
    }

    pub fn is_date(&self) -> bool {
        self.fit(DATES, &["", "time"]) == 2 || self.0.len() > 8 && self.fit(&["date"], &[""]) > 0
    }

    pub fn is_measure(&self) -> bool {
        self.fit(MEASURES, &[""]) > 0 || self.quantity_rank() > 0
    }

    /// Whether the name is of an id or an item. It must be more than end so, as `dairy products` does.
    pub fn has_role(&self) -> bool {
        self.order_rank() > 0
            || self.is_person()
            || self.is_bare_id()
            || self.item_rank() > 1
            || self.list_fit() > 1
    }

    /// Whether columns commonly have this name.
    pub fn is_known(&self) -> bool {
        self.has_role()
            || self.is_context()
            || self.is_date()
            || self.is_measure()
            || OTHERS.contains(&&*self.0)
    }

    /// Whether the name is like `Item 12`, of one of the cells that hold a basket's items.
    pub fn is_item_slot(&self) -> bool {
        self.numbered().is_some_and(|(stem, _)| stem.item_rank() > 0 || stem.is_list())
    }

    /// `Item 12` as `item` and 12.
    pub fn numbered(&self) -> Option<(Self, usize)> {
        let stem = self.0.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((Self(stem.to_owned()), self.0[stem.len()..].parse().ok()?))
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}
