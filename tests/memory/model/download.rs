//! Fetching a model, and keeping nothing that is not one.

use insta::assert_snapshot;

use super::{Hub, Toy, two_memories};
use crate::memory::NOTHING;

const WEIGHTS: &str = ".agents/.signet/models/toy--bert/model.safetensors";

#[test]
fn the_model_finds_by_meaning_once_it_is_downloaded() {
    let (sandbox, hub) = (two_memories(), Hub::serving(Toy::sensible()));
    sandbox.choose_model("toy/missing");
    assert!(sandbox.reindex_from(&hub, &[]).stderr.contains("404"));
    assert_eq!(sandbox.recalled(&["car"]), NOTHING);
    assert!(sandbox.ok(&["prompt"]).contains("by keywords"));

    sandbox.choose_model("toy/bert");
    sandbox.reindex_from(&hub, &[]).success();
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
    assert!(sandbox.ok(&["prompt"]).contains("by meaning and keywords"));

    hub.take_requests();
    sandbox.reindex_from(&hub, &[]).success();
    assert_eq!(hub.take_requests(), NOTHING);
}

#[test]
fn the_default_is_fetched_at_its_revision_and_must_match_its_checksum() {
    let (sandbox, hub) = (two_memories(), Hub::serving(Toy::sensible()));
    assert_snapshot!(sandbox.reindex_from(&hub, &[]), @r"
    exit: 1
    --- stderr
    error: cannot download `[HUB]/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/config.json`: its checksum is not the expected one
    hint: `signet memory reindex` tries again
    ");
    assert!(sandbox.ok(&["prompt"]).contains("by keywords"));
}

#[test]
fn a_reply_that_is_not_the_file_is_not_kept() {
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let sandbox = two_memories();
        sandbox.choose_model("toy/bert");
        let refused =
            sandbox.reindex_from(&Hub::serving(Toy::sensible().with(file, "Access is denied.")), &[]);
        assert!(
            refused.stderr.contains(&format!("{file}`: the answer, of 17 bytes, is not such a file")),
            "{refused}"
        );
        assert!(!sandbox.path(WEIGHTS).exists());

        sandbox.reindex_from(&Hub::serving(Toy::sensible()), &[]).success();
        assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
    }
}

#[test]
fn a_damaged_download_leaves_keywords_until_it_is_fetched_again() {
    let (sandbox, hub) = (two_memories(), Hub::serving(Toy::sensible()));
    sandbox.choose_model("toy/bert");
    sandbox.reindex_from(&hub, &[]).success();
    sandbox.write(WEIGHTS, "damaged");
    let output = sandbox.run(&["recall", "tea"]);
    assert!(
        output.stdout.contains("some tea") && output.stderr.contains("only keywords were used"),
        "{output}"
    );
    sandbox.remember(&["a drink"]);

    sandbox.reindex_from(&hub, &[]).success();
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
}

#[test]
fn a_prepared_file_that_is_cut_short_is_made_again() {
    let (sandbox, hub) = (two_memories(), Hub::serving(Toy::sensible()));
    sandbox.choose_model("toy/bert");
    sandbox.reindex_from(&hub, &[]).success();
    let prepared = sandbox.path(WEIGHTS).with_file_name("prepared");
    let whole = fs_err::read(&prepared).unwrap();
    for length in [0, 20, whole.len() - 1] {
        fs_err::write(&prepared, &whole[..length]).unwrap();
        assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
    }
}

#[test]
fn what_cannot_be_run_is_refused_before_its_weights_are_fetched() {
    let mut refusals = String::new();
    for (file, contents) in [
        ("config.json", r#"{"model_type": "mpnet"}"#),
        ("config.json", r#"{"model_type": "bert", "position_embedding_type": "alibi"}"#),
        ("modules.json", r#"[{"type": "sentence_transformers.models.Dense"}]"#),
        ("1_Pooling/config.json", r#"{"pooling_mode_lasttoken": true}"#),
        ("tokenizer.json", r#"{"model": {"type": "BPE", "vocab": {}, "merges": []}}"#),
    ] {
        let (sandbox, hub) = (two_memories(), Hub::serving(Toy::sensible().with(file, contents)));
        sandbox.choose_model("toy/bert");
        refusals += sandbox.reindex_from(&hub, &[]).stderr.split_inclusive('\n').next().unwrap();
        assert!(!hub.take_requests().concat().contains("safetensors"));
    }
    assert_snapshot!(refusals, @r"
    error: the embedding model `toy/bert` is of a kind that cannot be run: its `model_type` is `mpnet`, not `bert`
    error: the embedding model `toy/bert` is of a kind that cannot be run: its `position_embedding_type` is `alibi`, not `absolute`
    error: the embedding model `toy/bert` is of a kind that cannot be run: it has a `Dense` module
    error: the embedding model `toy/bert` is of a kind that cannot be run: it pools by `lasttoken`
    error: the embedding model `toy/bert` is of a kind that cannot be run: its tokenizer works on bytes or their pairs
    ");
}

#[test]
fn offline_asks_for_nothing_and_a_token_goes_with_each_request() {
    let (sandbox, hub) = (two_memories(), Hub::serving(Toy::sensible()));
    sandbox.choose_model("toy/bert");
    assert_snapshot!(sandbox.reindex_from(&hub, &[("HF_HUB_OFFLINE", "1")]), @r"
    exit: 1
    --- stderr
    error: `toy/bert` is not downloaded, since `HF_HUB_OFFLINE` is set
    hint: unset it, and run `signet memory reindex`
    ");
    assert_eq!(hub.take_requests(), NOTHING);

    sandbox.reindex_from(&hub, &[("HF_HUB_OFFLINE", "0"), ("HF_TOKEN", "dummy")]).success();
    assert_snapshot!(hub.take_requests().join("\n"), @r"
    GET /toy/bert/resolve/main/config.json Bearer dummy
    GET /toy/bert/resolve/main/modules.json Bearer dummy
    GET /toy/bert/resolve/main/1_Pooling/config.json Bearer dummy
    GET /toy/bert/resolve/main/sentence_bert_config.json Bearer dummy
    GET /toy/bert/resolve/main/tokenizer.json Bearer dummy
    GET /toy/bert/resolve/main/model.safetensors Bearer dummy
    ");
    sandbox.reindex_from(&hub, &[("HF_HUB_OFFLINE", "true")]).success();
}

#[test]
fn a_socks_proxy_does_not_displace_the_http_proxy() {
    let (sandbox, hub) = (two_memories(), Hub::serving(Toy::sensible()));
    sandbox.choose_model("toy/bert");
    // It lets nothing through, but notes who asks.
    let proxy = Hub::serving(Toy::sensible());
    let (http, socks) = (proxy.url(), proxy.url().replace("http", "socks5"));
    for name in ["http_proxy", "HTTPS_PROXY"] {
        sandbox.reindex_from(&hub, &[("all_proxy", &socks), (name, &http)]);
        assert!(proxy.take_requests().concat().contains(&hub.url().replace("http://", "")), "{name}");
        assert_eq!(hub.take_requests(), NOTHING);
    }
    sandbox.reindex_from(&hub, &[("http_proxy", &http), ("NO_PROXY", "localhost, 127.0.0.1")]).success();
    assert_eq!(proxy.take_requests(), NOTHING);
}
