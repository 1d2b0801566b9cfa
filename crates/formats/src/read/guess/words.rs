//! What the words of a column's name say about it. Only whole words count: `paid` is no id.

use foldhash::HashMap;
use std::sync::LazyLock;

/// A set of the topics below.
pub type Topics = u32;

pub const ORDER: Topics = 1;
pub const PERSON: Topics = 1 << 1;
pub const ITEM: Topics = 1 << 2;
pub const LIST: Topics = 1 << 3;
pub const CODE: Topics = 1 << 4;
pub const DESCRIPTION: Topics = 1 << 5;
pub const NAME: Topics = 1 << 6;
pub const ID: Topics = 1 << 7;
pub const LINE: Topics = 1 << 8;
pub const QUANTITY: Topics = 1 << 9;
pub const COUNT: Topics = 1 << 10;
pub const MEASURE: Topics = 1 << 11;
pub const DATE: Topics = 1 << 12;
pub const PLACE: Topics = 1 << 13;
pub const CONTEXT: Topics = 1 << 14;
pub const CATEGORY: Topics = 1 << 15;
pub const CONTACT: Topics = 1 << 16;
/// Words that make a person's of a name: `first`, `billing`.
pub const WHOSE: Topics = 1 << 17;
/// Words that make a quantity something else than what was bought.
pub const UNSOLD: Topics = 1 << 18;
pub const VOID: Topics = 1 << 19;
pub const INDEX: Topics = 1 << 20;
pub const NUMBER: Topics = 1 << 21;
pub const UNKNOWN: Topics = 1 << 22;
/// Words that change nothing.
const FILLER: Topics = 0;

const WORDS: [(Topics, &str); 24] = [
    (
        ORDER,
        "transaction trans txn trx tx tid order invoice receipt bill ticket session visit sale purchase check \
        playlist bestellung bestell auftrag auftrags rechnung rechnungs beleg bon transaktion commande facture \
        pedido factura venta venda transaccion transacción ordine scontrino bestelling transaksi zamówienia \
        paragon sipariş fiş fatura заказ заказа чек чека 订单 单 交易 注文 伝票 주문",
    ),
    (ORDER | LIST, "basket cart panier warenkorb"),
    (
        PERSON,
        "customer cust client user member shopper buyer visitor household account patient student person \
        partner recipient cashier employee staff server kunde kunden cliente klant klient müşteri клиент 客户 用户 会员",
    ),
    (
        ITEM,
        "item product prod article goods material dish movie film book track song artist page ingredient \
        course drug artikel produkt produit producto articulo artículo produto prodotto articolo produk towar \
        ürün товар товара 商品 产品 상품",
    ),
    (ITEM | LIST, "items products articles skus ingredients itemset produits productos produtos produkte"),
    (LIST, "list set ids names baskets transactions"),
    (CODE, "sku stockcode upc ean gtin barcode asin isbn plu url"),
    (
        DESCRIPTION,
        "description desc title bezeichnung beschreibung descripcion descripción descrição descrizione \
        libellé désignation omschrijving наименование",
    ),
    (NAME, "name nom nombre nome naam nazwa adı название 名称 名"),
    (
        ID,
        "id identifier no nr num number nummer numero número numéro code codigo código key ref reference uuid # № \
        номер код 号 编号 番号 번호",
    ),
    (LINE, "line lineitem detail details row"),
    (
        QUANTITY,
        "quantity qty units pcs menge anzahl stück quantite quantité qte qté cantidad unidades quantidade \
        quantita quantità aantal antal ilość miktar adet количество 数量 수량",
    ),
    (COUNT, "count counts freq frequency n times occurrences"),
    (
        MEASURE,
        "price amount total subtotal cost revenue discount tax value rating preis prix precio preço prezzo",
    ),
    (DATE, "date day time timestamp datetime dt datum fecha tarih дата 日期"),
    (
        PLACE,
        "store shop branch outlet till register terminal pos location filiale kasse magasin caisse tienda loja",
    ),
    (
        CONTEXT,
        "country region city state channel segment weekday dow week month year season hour payment gender \
        sex land pays",
    ),
    (CATEGORY, "category categ type group class department brand family status age color"),
    (
        CONTACT,
        "email mail phone telephone tel mobile fax address addr street zip zipcode postcode postal surname \
        telefon téléphone teléfono telefono telefone adresse anschrift straße dirección endereço indirizzo vorname \
        nachname prénom apellido телефон адрес фио 电话 地址 姓名",
    ),
    (UNSOLD, "return returned refund refunded stock inventory hand per canceled cancelled backordered free"),
    (WHOSE, "first last full given billing shipping ship contact"),
    (VOID, "void voided"),
    (INDEX, "index unnamed rownames"),
    (FILLER, "of the de do da du s sales sold ordered purchased bought menu"),
];

static TOPICS: LazyLock<HashMap<&str, Topics>> = LazyLock::new(|| {
    WORDS.into_iter().flat_map(|(topics, words)| words.split(' ').map(move |word| (word, topics))).collect()
});

/// The topics of a column's name.
#[derive(Clone, Copy, Default)]
pub struct Name(Topics);

impl Name {
    pub fn new(name: &str) -> Self {
        // Of a path like `order/line/product.name`, the end says what the column holds.
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(100))..];
        let steps = name.rsplit(['/', '.']).filter(|step| !step.is_empty()).take(2);
        Self(steps.flat_map(words).fold(0, |all, word| all | topics(&word.to_lowercase())))
    }

    /// Whether some word is of one of these topics.
    pub fn has(self, topics: Topics) -> bool {
        self.0 & topics != 0
    }

    /// Whether some word is of a `main` topic, and the rest only of `others`.
    pub fn is(self, main: Topics, others: Topics) -> bool {
        self.has(main) && !self.has(!(main | others))
    }

    /// The points that the name adds to a column as the transaction's id.
    pub fn as_id(self) -> i32 {
        match self.has(ID) {
            true if self.is(ORDER, LIST | ID | NAME) => 5,
            true if self.is(ORDER, LIST | ID | NAME | PERSON | PLACE | UNKNOWN) => 4,
            false if self.is(ORDER, LIST | NAME) => 3,
            _ if self.is_person() => 2,
            _ => self.is(ID, UNKNOWN).into(),
        }
    }

    /// The same as the item of an order line.
    pub fn as_item(self) -> i32 {
        let is_line = self.has(ORDER) && self.has(ID);
        match self {
            // A `line item` is one, but a `product line` is a category.
            _ if self.is(ITEM, LINE) && self.has(LINE) => 3,
            _ if self.is(ITEM, LIST | NAME | DESCRIPTION | LINE) => 5,
            _ if self.is(ITEM | CODE, LIST | ID | LINE) || self.is(DESCRIPTION, LINE) => 4,
            _ if self.has(NAME) && self.is(ITEM | LINE, NAME | ORDER) && !is_line => 4,
            _ if self.has(NAME | DESCRIPTION) && self.is(ITEM, NAME | DESCRIPTION | UNKNOWN) => 3,
            _ => self.is(NAME, 0).into(),
        }
    }

    pub fn is_order(self) -> bool {
        self.has(ORDER) && self.as_id() > 0
    }

    pub fn is_person(self) -> bool {
        self.is(PERSON, ID | NAME | CONTACT) || self.has(ID) && self.is(PERSON, ID | UNKNOWN)
    }

    /// Whether the name is of an id or an item.
    pub fn has_role(self) -> bool {
        self.as_id() > 1 || self.is(ID, LINE) || self.as_item() > 1 || self.is(LIST, 0)
    }

    /// Whether columns commonly have this name.
    pub fn is_known(self) -> bool {
        self.has_role() || self.has(!NUMBER) && !self.has(UNKNOWN)
    }

    /// Whether the name is like `Item 12`, of one of the cells that hold a basket's items.
    pub fn is_item_slot(self) -> bool {
        self.has(NUMBER) && self.is(ITEM, LIST | NUMBER | NAME | ID)
    }
}

/// Whether a column's name has one of the words in `list`. A long word, or one of a script with no spaces, also counts
/// within a longer one, as in `Lieferdatum`.
pub fn mentions(name: &str, list: &str) -> bool {
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(100))..];
    let is_in = |word: &str, listed: &str| {
        let is_unspaced = listed.starts_with(|c| c >= '\u{3000}');
        word == listed || (listed.chars().count() >= 5 || is_unspaced) && word.contains(listed)
    };
    words(name).map(str::to_lowercase).any(|word| list.split(' ').any(|listed| is_in(&word, listed)))
}

/// Splits at all but letters and digits, between those two, and before a capital as in `orderId`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '#' | '№');
    let is_break =
        |a: char, b: char| a.is_alphabetic() != b.is_alphabetic() || a.is_lowercase() && b.is_uppercase();
    text.split(move |c| !is_part(c)).flat_map(move |mut rest: &str| {
        std::iter::from_fn(move || {
            let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
            let end = pairs.find(|&(a, (_, b))| is_break(a, b)).map_or(rest.len(), |(_, (at, _))| at);
            let word;
            (word, rest) = rest.split_at(end);
            (!word.is_empty()).then_some(word)
        })
    })
}

/// The topics of a word, or of two that are written as one, like `orderid` and `Bestellnummer`.
fn topics(word: &str) -> Topics {
    let known = |word: &str| TOPICS.get(word).copied();
    let part = |word: &str| known(word).filter(|&topics| topics != FILLER && word.len() > 1);
    let compound = || word.char_indices().find_map(|(at, _)| Some(part(&word[..at])? | part(&word[at..])?));
    known(word).or_else(compound).unwrap_or(if word.starts_with(char::is_numeric) { NUMBER } else { UNKNOWN })
}

/// Where a run like `V1, V2, …` starts that goes on to the last name.
pub fn numbered_from(names: &[&str]) -> Option<usize> {
    let numbered = |at: usize| {
        let stem = names[at].trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem, names[at][stem.len()..].parse::<usize>().ok()?))
    };
    let follows = |&at: &usize| {
        numbered(at - 1)
            .zip(numbered(at))
            .is_some_and(|((a, m), (b, n))| a == b && n.checked_sub(m) == Some(1))
    };
    let start = (1..names.len()).rev().take_while(follows).last()? - 1;
    (numbered(start)?.1 <= start + 1).then_some(start)
}
