use crate::checks::About;

pub const ABOUT: About = About {
    id: "skip-only",
    means: "A test was switched off, or a focus mark switches off the others.",
    caught_when: Some("That test had just failed, or `.only` was left in; and the mark is still in the work tree."),
    silent_when: "A new test skips itself on some platforms, the person asked, or the edit was undone.",
};
