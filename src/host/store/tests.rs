use super::health::Health;
use super::*;
use crate::judge::checks::Check;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorded/state-v1.db");

fn with_format_1() -> (tempfile::TempDir, Dirs) {
    let folder = tempfile::tempdir().unwrap();
    let dirs = Dirs::all_in(folder.path(), folder.path().into());
    std::fs::create_dir(&dirs.state).unwrap();
    std::fs::write(Store::file(&dirs), std::fs::read(FORMAT_1).unwrap()).unwrap();
    (folder, dirs)
}

#[test]
fn format_1_gains_mutes_and_keeps_its_receipts() {
    let (_folder, dirs) = with_format_1();
    let store = Store::open(&dirs).unwrap();
    assert!(store.set_muted("/shop", Check::ClaimStale, true).unwrap());
    assert!(!store.set_muted("/shop", Check::ClaimStale, true).unwrap());
    assert_eq!(store.mutes().unwrap(), [("/shop".to_owned(), vec![Check::ClaimStale])].into());
    assert!(store.set_muted("/shop", Check::ClaimStale, false).unwrap());
    assert!(store.mutes().unwrap().is_empty());

    let receipts = store.receipts(&crate::host::project::Project::of(Path::new("/home/dev/project"))).unwrap();
    assert_eq!((receipts[0].id.as_str(), &receipts[0].content), ("3443f8cc418e736a", &None));
    assert_eq!(Store::health(&dirs).unwrap(), Some(Health { dismissals: 1, rules: 3, receipts: 1 }));
}

#[test]
fn the_health_check_finds_any_zeroed_page() {
    const PAGE_BYTES: usize = 4096;
    let (_folder, dirs) = with_format_1();
    drop(Store::open(&dirs).unwrap());
    // A page that is free holds nothing, so none may be.
    Connection::open(Store::file(&dirs)).unwrap().execute_batch("VACUUM").unwrap();
    let sound = std::fs::read(Store::file(&dirs)).unwrap();
    for start in (0..sound.len()).step_by(PAGE_BYTES) {
        let mut damaged = sound.clone();
        damaged[start..start + PAGE_BYTES].fill(0);
        std::fs::write(Store::file(&dirs), damaged).unwrap();
        assert!(Store::health(&dirs).unwrap_err().to_string().contains("Restore it"), "at {start}");
    }
}

#[cfg(unix)]
#[test]
fn an_open_store_follows_a_file_that_was_replaced() {
    let (folder, dirs) = with_format_1();
    let store = Store::open(&dirs).unwrap();
    let backup = folder.path().join("backup");
    std::fs::write(&backup, std::fs::read(FORMAT_1).unwrap()).unwrap();
    std::fs::rename(backup, Store::file(&dirs)).unwrap();
    store.set_muted("/shop", Check::ClaimStale, true).unwrap();
    assert_eq!(Store::open(&dirs).unwrap().mutes().unwrap().len(), 1);
}

#[test]
fn a_locked_state_is_told_and_works_again_afterwards() {
    let (_folder, dirs) = with_format_1();
    let store = Store::open_with(&dirs, Patience::Short).unwrap();
    let other = Connection::open(Store::file(&dirs)).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(store.mutes().unwrap_err().to_string().contains("Another program holds it"));
    drop(other);
    store.mutes().unwrap();
}
