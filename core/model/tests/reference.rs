//! The real models against the reference implementation. It downloads 700 MB, so it runs only when asked for.
//!
//! `reference.jsonl` holds what Python's `tokenizers` and `sentence-transformers` make of each text as a query
//! of at most 128 tokens. A vector is scaled to signed bytes, and written in hexadecimal.
#![cfg(test)]

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use signet_model::{Hub, MINILM, MULTILINGUAL_MINILM, Model, Source};

const LEAST_COSINE: f32 = 0.99;

#[derive(Deserialize)]
struct Case {
    model: String,
    text: String,
    tokens: Vec<u32>,
    vector: String,
}

fn downloaded(name: &str) -> Model {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs_err::create_dir_all(&folder).unwrap();
    let source = Source { name: name.into(), prepared: folder.join("prepared"), folder, is_download: true };
    // One that an earlier build prepared would hide a fault in this one.
    let _ = fs_err::remove_file(&source.prepared);
    let variables: HashMap<_, _> = std::env::vars().collect();
    let hub = Hub::new(&|name| variables.get(name).map(String::as_str));
    signet_model::download(&source, &hub, &|_, _| ()).unwrap();
    Model::open(&source).unwrap()
}

fn signed_bytes(hex: &str) -> Vec<f32> {
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap().cast_signed();
    (0..hex.len()).step_by(2).map(|at| byte(at).into()).collect()
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn check(name: &str) {
    let model = downloaded(name);
    let cases =
        include_str!("reference.jsonl").lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case.model == name).collect();
    assert!(!cases.is_empty());
    for Case { text, tokens, vector, .. } in &cases {
        assert_eq!(model.query_tokens(text).unwrap(), *tokens, "{text}");
        let cosine = cosine(&model.embed_query(text).unwrap(), &signed_bytes(vector));
        assert!(cosine >= LEAST_COSINE, "{cosine} for {text}");
    }

    // Several texts go another way through the kernels than one does.
    let passages = Vec::from_iter(cases.iter().map(|case| (case.text.as_str(), 128)));
    let together = model.embed_passages(&passages).unwrap();
    assert_eq!(together.len(), passages.len());
    for (passage, vector) in passages.iter().zip(together) {
        assert!(model.embed_passages(&[*passage]).unwrap() == [vector], "{passage:?}");
    }
}

#[test]
#[ignore = "downloads the model"]
fn minilm() {
    check(MINILM.name);
}

#[test]
#[ignore = "downloads the model"]
fn e5() {
    check("intfloat/e5-small-v2");
}

#[test]
#[ignore = "downloads the model"]
fn multilingual_minilm() {
    check(MULTILINGUAL_MINILM.name);
}
