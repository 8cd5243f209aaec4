//! How the action gets a sayso, against a mock release on loopback.

use super::*;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/fetch-sayso.sh");

/// Packs a stand-in for sayso as `packaging/build.sh` does, serves the project's folder, and gives its address.
fn release(sandbox: &Sandbox) -> String {
    let system = if cfg!(target_os = "macos") { "apple-darwin" } else { "unknown-linux-gnu" };
    let name = format!("sayso-{}-{system}", std::env::consts::ARCH);
    sandbox.executable(&format!("{name}/sayso"), "echo released");
    let pack = "tar -czf $0.tar.gz $0 && openssl dgst -sha256 -r $0.tar.gz > $0.tar.gz.sha256";
    printed(0, &sandbox.command("sh", &["-c", pack, &name]).output().unwrap());

    let (server, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), sandbox.project.clone());
    let address = format!("http://{}/", server.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            let request: Vec<_> =
                BufReader::new(&client).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let (status, body) = match std::fs::read(folder.join(words(&request[0])[1].trim_start_matches('/'))) {
                Ok(body) => ("200 OK", body),
                Err(_) => ("404 Not Found", Vec::new()),
            };
            write!(client, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            client.write_all(&body).unwrap();
        }
    });
    address
}

#[track_caller]
fn fetch(sandbox: &Sandbox, address: &str, status: i32) -> String {
    // Not the developer's own PATH, which may hold a sayso.
    let path = format!("{}:/usr/bin:/bin", sandbox.project.join("bin").display());
    let mut command = sandbox.command("bash", &[SCRIPT, "fetched"]);
    printed(status, &command.env("PATH", path).env("SAYSO_RELEASE_URL", address).output().unwrap())
}

#[test]
fn a_release_is_fetched_unless_sayso_is_on_the_path() {
    let sandbox = Sandbox::new();
    let address = release(&sandbox);
    assert_eq!(fetch(&sandbox, &address, 0), "fetched/sayso\n");
    assert_eq!(printed(0, &sandbox.command("sh", &["-c", "fetched/sayso"]).output().unwrap()), "released\n");
    sandbox.executable("bin/sayso", "");
    assert!(fetch(&sandbox, &address, 0).ends_with("/bin/sayso\n"));
}

#[test]
fn nothing_is_installed_without_a_release_that_matches_its_checksum() {
    let sandbox = Sandbox::new();
    let address = release(&sandbox);
    assert!(fetch(&sandbox, "", 2).contains("release-url"));
    assert!(fetch(&sandbox, &format!("file://{}", sandbox.project.display()), 2).contains("https://"));
    assert!(fetch(&sandbox, &format!("{address}gone"), 2).contains("could not fetch"));
    printed(0, &sandbox.command("sh", &["-c", "for file in *.tar.gz; do echo >> $file; done"]).output().unwrap());
    assert!(fetch(&sandbox, &address, 2).contains("does not match its checksum"));
    assert!(!sandbox.holds("fetched"));
}
