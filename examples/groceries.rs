//! Writes the example dataset: `cargo run --example groceries > examples/groceries.csv`.
//!
//! The baskets are invented. Each is some random shopping, as much as the store and the day call
//! for, and then the [`HABITS`] add items. So the habits are the only true rules in the data.

mod common;

use common::{count, pick};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};

const SEED: u64 = 1;
const ORDERS: u32 = 3_400;

/// Each store's name, its share of the orders, and the mean number of items picked at random.
const STORES: [(&str, f64, f64); 3] = [("Centre", 0.40, 3.2), ("Harbour", 0.33, 4.4), ("Station", 0.27, 2.1)];
const WEEKDAYS: [(&str, f64); 7] =
    [("Mon", 12.0), ("Tue", 11.0), ("Wed", 12.0), ("Thu", 13.0), ("Fri", 18.0), ("Sat", 22.0), ("Sun", 12.0)];

/// Products, in tiers by how often they are picked at random.
const PRODUCTS: [(f64, &str); 5] = [
    (15.0, "whole milk, bananas, bread"),
    (7.0, "eggs, apples, yogurt, tomatoes, coffee, pasta, potatoes, beer, cheddar, onions, chocolate"),
    (
        3.5,
        "chicken, carrots, orange juice, cereal, rice, cola, tea, ham, red wine, strawberries, flour, \
         tortilla chips, croissants, mozzarella, salmon, minced beef, butter, crisps, avocados, nappies",
    ),
    (
        1.8,
        "lettuce, cucumber, peppers, mushrooms, oranges, grapes, bacon, biscuits, ice cream, frozen pizza, \
         toilet paper, water, sausages, gin, sugar, lemons, cat food, oat milk, shampoo, sandwich, hummus",
    ),
    (
        0.8,
        "pasta sauce, parmesan, salsa, tonic water, limes, basil, cream, jam, baby wipes, burger buns, \
         cat litter, conditioner, brie, newspaper, pitta, honey, olive oil, garlic, spinach, tuna, \
         frozen peas, ketchup, dish soap, bin bags, toothpaste, batteries, flowers, baking powder",
    ),
];

/// Shoppers who have all of `given` add `adds` with this `chance`.
struct Habit {
    given: &'static [&'static str],
    adds: &'static str,
    chance: f64,
    /// The stores or weekdays that the habit is limited to, if any.
    only: &'static [&'static str],
}

const fn habit(given: &'static [&'static str], adds: &'static str, chance: f64) -> Habit {
    Habit { given, adds, chance, only: &[] }
}

const HABITS: &[Habit] = &[
    habit(&["pasta"], "pasta sauce", 0.5),
    habit(&["pasta"], "parmesan", 0.25),
    habit(&["tortilla chips"], "salsa", 0.6),
    habit(&["gin"], "tonic water", 0.75),
    habit(&["gin", "tonic water"], "limes", 0.45),
    habit(&["cereal"], "whole milk", 0.55),
    habit(&["bread"], "butter", 0.25),
    habit(&["mozzarella"], "tomatoes", 0.45),
    habit(&["mozzarella", "tomatoes"], "basil", 0.6),
    habit(&["nappies"], "baby wipes", 0.6),
    habit(&["cat food"], "cat litter", 0.45),
    habit(&["shampoo"], "conditioner", 0.55),
    habit(&["flour"], "sugar", 0.4),
    habit(&["flour", "sugar"], "baking powder", 0.5),
    habit(&["hummus"], "pitta", 0.5),
    habit(&["bacon"], "eggs", 0.5),
    habit(&["red wine"], "brie", 0.3),
    habit(&["tea"], "biscuits", 0.35),
    Habit { only: &["Station"], ..habit(&["coffee"], "croissants", 0.75) },
    Habit { only: &["Harbour"], ..habit(&["salmon"], "lemons", 0.7) },
    Habit { only: &["Fri", "Sat"], ..habit(&["beer"], "crisps", 0.6) },
    Habit { only: &["Sat", "Sun"], ..habit(&["minced beef"], "burger buns", 0.7) },
    Habit { only: &["Sat", "Sun"], ..habit(&["strawberries"], "cream", 0.65) },
];

fn main() -> io::Result<()> {
    let mut rng = Rng::with_seed(SEED);
    let products: Vec<(&str, f64)> = PRODUCTS
        .iter()
        .flat_map(|&(weight, names)| names.split(", ").map(move |name| (name, weight)))
        .collect();
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "order_id,item,quantity,store,weekday")?;
    for order in 1001..1001 + ORDERS {
        let &(store, _, usual_size) = pick(&mut rng, &STORES, |store| store.1);
        let &(weekday, _) = pick(&mut rng, &WEEKDAYS, |weekday| weekday.1);
        let size = count(&mut rng, usual_size * if weekday == "Sat" { 1.6 } else { 1.0 });
        let mut basket: BTreeSet<&str> =
            (0..size).map(|_| pick(&mut rng, &products, |product| product.1).0).collect();
        for Habit { given, adds, chance, only } in HABITS {
            let applies = only.is_empty() || only.contains(&store) || only.contains(&weekday);
            if applies && given.iter().all(|item| basket.contains(item)) && rng.f64() < *chance {
                basket.insert(adds);
            }
        }
        let mut lines = Vec::from_iter(basket);
        rng.shuffle(&mut lines);
        for item in lines {
            writeln!(out, "{order},{item},{},{store},{weekday}", count(&mut rng, 1.4))?;
        }
    }
    out.flush()
}
