//! The models whose every byte is known beforehand.

use sha2::{Digest, Sha256};

use crate::source::{CONFIG, MODULES, POOLING, SENTENCE_CONFIG, TOKENIZER, WEIGHTS};

pub struct Pin {
    pub name: &'static str,
    pub(crate) revision: &'static str,
    /// Each file's SHA-256.
    checksums: [(&'static str, &'static str); 6],
}

/// English; 90 MB; Apache-2.0.
pub const MINILM: Pin = Pin {
    name: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    checksums: [
        (CONFIG, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        (MODULES, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"),
        (POOLING, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
        (SENTENCE_CONFIG, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"),
        (TOKENIZER, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        (WEIGHTS, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
};

/// About 50 languages; 480 MB; Apache-2.0.
pub const MULTILINGUAL_MINILM: Pin = Pin {
    name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    checksums: [
        (CONFIG, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        (MODULES, "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460"),
        (POOLING, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
        (SENTENCE_CONFIG, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"),
        (TOKENIZER, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        (WEIGHTS, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ],
};

impl Pin {
    /// Hugging Face ignores the case of a name.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        [&MINILM, &MULTILINGUAL_MINILM].into_iter().find(|pin| pin.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn checksum(&self, file: &str) -> Option<&'static str> {
        self.checksums.iter().find(|(name, _)| *name == file).map(|(_, checksum)| *checksum)
    }
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
