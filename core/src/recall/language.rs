//! Whether another model would suit the language of the store.

use signet_model::{MINILM, MULTILINGUAL_MINILM};
use signet_store::{Store, StoreError, search};
use whatlang::Lang;

const SAMPLE: u32 = 60;
/// One short note about code is too little to tell its language by.
const TEXTS_JUDGED_TOGETHER: usize = 5;

/// The multilingual model, if `chosen` is known to be for English and the store is mostly in other languages.
pub fn suggested_model(store: &Store, chosen: &str) -> Result<Option<&'static str>, StoreError> {
    if ![MINILM.name, "intfloat/e5-small-v2"].contains(&chosen) {
        return Ok(None);
    }
    let texts = search::sample(store, SAMPLE)?;
    let mut foreign = 0;
    for group in texts.chunks(TEXTS_JUDGED_TOGETHER) {
        if whatlang::detect(&group.join("\n"))
            .is_some_and(|found| found.is_reliable() && found.lang() != Lang::Eng)
        {
            foreign += group.len();
        }
    }
    let is_mostly_foreign = texts.len() >= TEXTS_JUDGED_TOGETHER && foreign * 2 > texts.len();
    Ok(if is_mostly_foreign { Some(MULTILINGUAL_MINILM.name) } else { None })
}
