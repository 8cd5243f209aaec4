use crate::checks::About;

pub const ABOUT: About = About {
    id: "config-disable",
    means: "A check was switched off in config or CI, a failing line was given a suppression, or the agent loosened sayso's own rules.",
    caught_when: Some("That check had just failed, and the change is still in the work tree."),
    silent_when: "A CI step was only wrapped or narrowed, the file is new, the person asked, or the edit was undone.",
};
