use super::*;
use std::path::PathBuf;

#[test]
fn out_of_watches_it_says_so_and_still_finds_a_new_session() {
    let folder = tempfile::tempdir().unwrap();
    let [sessions, own] = ["sessions", "sayso"].map(|name| folder.path().join(name));
    std::fs::create_dir(&sessions).unwrap();
    let (tell, updates) = channel();
    let live = Live::start_with(
        |tell| Watch::new(tell).exhausted(),
        vec![Root::added(&sessions)],
        Dirs::all_in(&own, PathBuf::new()),
        Options::default(),
        Arc::new(move |update| drop(tell.send(update))),
    );
    // Shorter than the slow rescan, which would find it too.
    let mut updates = std::iter::from_fn(|| updates.recv_timeout(index::SLOW_RESCAN / 2).ok()).take(40);
    assert!(updates.any(|update| matches!(update, Update::Polling(Unwatched::OutOfWatches))));

    let record = r#"{"type":"user","sessionId":"s","uuid":"u","message":{"role":"user","content":"Fix it"}}"#;
    std::fs::write(sessions.join("s.jsonl"), format!("{record}\n")).unwrap();
    let is_ours =
        |(_, summary): &(String, Summarised)| matches!(summary, Ok(Some(summary)) if summary.title == "Fix it");
    assert!(updates.any(|update| matches!(update, Update::Judged(news) if news.iter().any(is_ours))));
    live.stop();
}
