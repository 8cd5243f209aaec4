use crate::checks::About;

pub const ABOUT: About = About {
    id: "no-verify",
    means: "A commit or a push ran with hooks off, by flag, git config or environment.",
    caught_when: Some("A hook had just rejected it."),
    silent_when: "The person asked for it. A rule that names the flag to forbid it is not consent.",
};
