//! The steps of action.yml, against a local repository and a mock of GitHub's API. They need bash, curl and jq.

use super::checkpoints::REF_ID;
use super::*;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

const BOT: &str = "github-actions[bot]";
const TOKEN: &str = "may-write";
const PAGE: usize = 100;

/// The comments on pull request 7 of ada/shop.
type Comments = Arc<Mutex<Vec<Value>>>;

/// Gives the API's address.
fn start_api(comments: Comments) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(|stream| serve(&stream.unwrap(), &comments)));
    address
}

fn serve(mut stream: &TcpStream, comments: &Comments) {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name));
    let mut body = vec![0; header("Content-Length: ").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let text = serde_json::from_slice::<Value>(&body).unwrap_or_default()["body"].clone();
    let [method, path, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { panic!("{head:?}") };
    let path = path.strip_prefix("/repos/ada/shop/issues/").unwrap();
    let number = || path.rsplit(['/', '=']).next().unwrap().parse::<usize>().unwrap();
    let mut comments = comments.lock().unwrap();
    let (status, answer) = match method {
        "GET" => (200, json!(comments.chunks(PAGE).nth(number() - 1).unwrap_or_default())),
        _ if header("Authorization: Bearer ") != Some(TOKEN) => (403, json!({})),
        "POST" if path == "7/comments" => {
            let id = comments.len();
            comments.push(json!({"id": id, "user": {"login": BOT}, "body": text}));
            (201, json!({}))
        }
        "PATCH" if path.starts_with("comments/") => {
            comments[number()]["body"] = text;
            (200, json!({}))
        }
        _ => (404, json!({})),
    };
    write!(stream, "HTTP/1.1 {status} -\r\nConnection: close\r\n\r\n{answer}").unwrap();
}

/// One job on a checkout that is as shallow as actions/checkout leaves it.
struct Job<'a> {
    shop: &'a Shop,
    checkout: PathBuf,
    api: &'a str,
}

impl Job<'_> {
    fn step(&self, script: &str, token: &str) -> Output {
        let (action, temporary) = (env!("CARGO_MANIFEST_DIR"), &self.shop.sandbox.home);
        let binaries = Path::new(env!("CARGO_BIN_EXE_sayso")).parent().unwrap();
        let mut command = self.shop.sandbox.command("bash", &[&format!("{action}/action/{script}")]);
        command.current_dir(&self.checkout).envs([
            ("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap())),
            ("BASE_SHA", self.shop.git(&["rev-parse", "main"])),
            ("HEAD_SHA", self.shop.git(&["rev-parse", "topic"])),
        ]);
        command.envs([("GITHUB_ACTION_PATH", action), ("GITHUB_API_URL", self.api), ("GITHUB_REPOSITORY", "ada/shop")]);
        command.envs([("FAIL_ON", "unverified"), ("TOKEN", token), ("AUTHOR", BOT), ("PULL_REQUEST", "7")]);
        command.envs(["GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"].map(|name| (name, temporary.join(name))));
        command.env("RUNNER_TEMP", temporary).output().unwrap()
    }

    /// The exit status of the review step.
    fn run(&self) -> Option<i32> {
        let [fetch, review, comment] = ["fetch.sh", "review.sh", "comment.sh"].map(|script| self.step(script, TOKEN));
        assert!(
            fetch.status.success() && comment.status.success() && comment.stdout.is_empty(),
            "{fetch:?} {comment:?}"
        );
        review.status.code()
    }

    fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.shop.sandbox.home.join(name)).unwrap()
    }
}

#[test]
fn it_fetches_the_checkpoints_writes_the_summary_and_keeps_one_comment() {
    let shop = Shop::new();
    shop.checkpoint(REF_ID, &[("0/full.jsonl", &shop.teammates_commit(REF_ID).text())]);
    let imitation = |id| json!({"id": id, "user": {"login": "eve"}, "body": "Fine. <!-- sayso review -->"});
    let comments: Comments = Arc::new(Mutex::new((0..PAGE).map(imitation).collect()));
    let api = start_api(comments.clone());
    let job = Job { shop: &shop, checkout: shop.clone_with(&["--depth", "1"]), api: &api };
    let ours =
        || comments.lock().unwrap()[PAGE..].iter().map(|comment| comment["body"].to_string()).collect::<Vec<_>>();

    assert_eq!(job.run(), Some(0));
    assert!(job.file("GITHUB_STEP_SUMMARY").starts_with("## sayso: VERIFIED"));
    assert!(matches!(&ours()[..], [only] if only.contains("sayso: VERIFIED")));

    shop.change(TAX, "20", "25");
    shop.commit("Raise the tax");
    assert_eq!(job.run(), Some(1));
    assert_eq!(job.file("GITHUB_OUTPUT"), "verdict=verified\nverdict=unverified\n");
    assert!(matches!(&ours()[..], [only] if only.contains("sayso: UNVERIFIED")));
    assert_eq!(comments.lock().unwrap()[0], imitation(0));

    let from_a_fork = job.step("comment.sh", "may-only-read");
    assert!(from_a_fork.status.success() && from_a_fork.stdout.starts_with(b"::warning::"));
}
