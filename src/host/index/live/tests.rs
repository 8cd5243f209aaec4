use super::*;
use crate::host::dirs::Dirs;
use crate::host::index::cache::Cache;

#[test]
fn out_of_watches_it_says_so_and_still_finds_a_new_session() {
    let folder = tempfile::tempdir().unwrap();
    let (dirs, options) = (Dirs::all_in(&folder.path().join("sayso"), PathBuf::new()), Default::default());
    let judge = Arc::new(Judge { cache: Cache::new(&dirs, &options), options, store: None });
    let (tell, updates) = channel();
    let tell = Box::new(move |update| drop(tell.send(update)));
    let live = Live::start_with(
        |tell| Watch::new(tell).exhausted(),
        vec![Root::added(folder.path())],
        dirs.state,
        judge,
        tell,
    );
    // Shorter than the slow rescan, which would find it too.
    let mut updates = std::iter::from_fn(|| updates.recv_timeout(SLOW_RESCAN / 2).ok()).take(40);
    assert!(updates.any(|update| matches!(update, Update::Polling(why) if why.contains("watch"))));

    let record = r#"{"type":"user","sessionId":"s","uuid":"u","message":{"role":"user","content":"Fix it"}}"#;
    std::fs::write(folder.path().join("s.jsonl"), format!("{record}\n")).unwrap();
    assert!(updates.any(|update| matches!(update, Update::Judged(_, Ok(Some(summary))) if summary.title == "Fix it")));
    live.stop();
}
