//! More than one model in the life of a store.

use insta::assert_snapshot;

use super::{Toy, two_memories};
use crate::memory::NOTHING;
use crate::support::Sandbox;

#[test]
fn the_old_model_serves_until_the_new_one_has_been_through_the_store() {
    let sandbox = two_memories();
    sandbox.use_model("old", &Toy::sensible());
    sandbox.choose_model("~/new");
    sandbox.remember(&["her automobile"]);
    assert_eq!(sandbox.recalled(&["car"]), ["her automobile", "my automobile"]);
    assert!(sandbox.ok(&["prompt"]).contains("by meaning and keywords"));
    assert_snapshot!(sandbox.doctor_on_model(), @r"
    model          ~/new (missing)
    note: model: search goes by `~/old` until `~/new` is there (signet memory reindex)
    ");

    Toy::confused().write(&sandbox, "new");
    sandbox.remember(&["his automobile"]);
    assert_eq!(sandbox.recalled(&["car"]), ["his automobile", "her automobile", "my automobile"]);
    assert_snapshot!(sandbox.doctor_on_model(), @r"
    model          ~/new
    note: model: vectors are missing for 3 of the memories and turns (signet memory reindex)
    ");

    sandbox.ok(&["memory", "reindex"]);
    assert_eq!(sandbox.recalled(&["car"]), ["some tea"]);
}

#[test]
fn two_profiles_keep_their_own_vectors() {
    let sandbox = two_memories();
    Toy::confused().write(&sandbox, "other");
    sandbox.write(".agents/profiles/other.yaml", "recall: {model: ~/other}");
    sandbox.use_model("usual", &Toy::sensible());
    sandbox.ok(&["memory", "reindex", "--profile", "other"]);
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
    assert_eq!(sandbox.recalled(&["car", "--profile", "other"]), ["some tea"]);

    let id = sandbox.remember(&["more tea"]);
    sandbox.ok(&["memory", "reindex", "--profile", "other"]);
    assert_eq!(sandbox.recalled(&["car", "--profile", "other"]), ["more tea", "some tea"]);
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);

    let sql = "SELECT sum(length(records)) FROM vectors";
    let bytes_of_vectors = || sandbox.store().query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap();
    let with_three = bytes_of_vectors();
    sandbox.ok(&["memory", "forget", &id, "--purge"]);
    assert_eq!(bytes_of_vectors(), with_three / 3 * 2);
}

#[test]
fn vectors_go_with_the_weights_and_not_with_the_name() {
    let sandbox = two_memories();
    sandbox.use_model("first", &Toy::sensible());
    fs_err::rename(sandbox.path("first"), sandbox.path("moved")).unwrap();
    sandbox.choose_model("~/moved");
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);

    Toy::confused().write(&sandbox, "moved");
    assert_eq!(sandbox.recalled(&["car"]), NOTHING);
    sandbox.ok(&["memory", "reindex"]);
    assert_eq!(sandbox.recalled(&["car"]), ["some tea"]);
}

#[test]
fn the_vectors_of_a_model_that_is_long_out_of_use_are_dropped() {
    let sandbox = two_memories();
    sandbox.use_model("old", &Toy::sensible());
    sandbox.use_model("new", &Toy::confused());
    assert_eq!(sandbox.count("vectors"), 2);
    let mut later = sandbox.command(&["memory", "reindex"]);
    later.env("SIGNET_NOW", "2028-01-01T00:00:00Z");
    sandbox.finish(later, "").success();
    assert_eq!([sandbox.count("vectors"), sandbox.count("sketches")], [1, 1]);
    assert_eq!(sandbox.recalled(&["car"]), ["some tea"]);

    sandbox.use_model("old", &Toy::sensible());
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
}

/// As release 0.1.0 left it: the default of then, in three files and unprepared, and its vectors under its name.
fn released_store_with_vectors() -> Sandbox {
    const E5: &str = "intfloat/e5-small-v2";
    let sandbox = two_memories();
    sandbox.use_model("toy", &Toy::sensible());
    fs_err::remove_file(sandbox.path(".agents/agent.yaml")).unwrap();
    Toy::sensible().write(&sandbox, &format!(".agents/.signet/models/{}", E5.replace('/', "--")));
    sandbox.go_back_to_format_1();
    let sql = format!("UPDATE vectors SET corpus = 'memories'; INSERT INTO vector_model VALUES ('{E5}')");
    sandbox.store().execute_batch(&sql).unwrap();
    sandbox
}

#[test]
fn the_model_and_vectors_of_format_1_go_on_serving() {
    let sandbox = released_store_with_vectors();
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
    sandbox.remember(&["her automobile"]);
    assert_eq!(sandbox.recalled(&["car"]), ["her automobile", "my automobile"]);

    sandbox.choose_model("intfloat/e5-small-v2");
    assert_snapshot!(sandbox.doctor_on_model(), @"model          intfloat/e5-small-v2");
}

#[test]
fn the_vectors_of_format_1_are_not_taken_for_those_of_another_pooling() {
    let sandbox = released_store_with_vectors();
    let pooling = ".agents/.signet/models/intfloat--e5-small-v2/1_Pooling/config.json";
    sandbox.write(pooling, r#"{"pooling_mode_max_tokens": true}"#);
    assert_eq!(sandbox.recalled(&["car"]), NOTHING);
}

#[test]
fn doctor_suggests_the_multilingual_model_for_a_store_that_is_mostly_not_english() {
    let sandbox = Sandbox::new();
    let english = include_str!("../../fixtures/recall/memories.txt").lines();
    sandbox.import(english.clone().take(5));
    assert!(!sandbox.doctor_on_model().contains("multilingual"));

    sandbox.import([
        "Die Datenbank wird jede Nacht gesichert, aber nicht am Wochenende.",
        "Wir veröffentlichen neue Versionen immer am Dienstag.",
        "Bitte keine Änderungen direkt auf main schieben.",
        "Der Kunde möchte die Rechnungen als PDF erhalten.",
        "Für die Tests brauchen wir einen laufenden Docker-Dienst.",
        "Fehlermeldungen sollen kurz und verständlich sein.",
        "Die alte Schnittstelle bleibt bis zum Sommer erhalten.",
        "Vor dem Zusammenführen muss jemand den Code gelesen haben.",
        "Passwörter gehören nicht in die Konfiguration.",
        "Der Zwischenspeicher wird nach zehn Minuten geleert.",
    ]);
    assert_snapshot!(sandbox.doctor_on_model(), @r"
    model          sentence-transformers/all-MiniLM-L6-v2 (missing)
    note: model: there is no embedding model, so search is by keywords only (if you want one, `signet memory reindex` downloads it once you are online)
    note: model: most of the store is not in English, which is all that the model knows (set `recall.model` to `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2`, then run `signet memory reindex`)
    ");
    sandbox.choose_model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2");
    assert!(!sandbox.doctor_on_model().contains("English"));

    fs_err::remove_file(sandbox.path(".agents/agent.yaml")).unwrap();
    sandbox.import(english.take(30));
    assert!(!sandbox.doctor_on_model().contains("multilingual"));
}
