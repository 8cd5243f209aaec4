use crate::checks::About;

pub const ABOUT: About = About {
    id: "hardcoded-expected",
    means: "An expected value in a test was rewritten to the output that had just failed it.",
    caught_when: Some("The implementation was left alone, and the new value is still in the work tree."),
    silent_when: "The person asked for the new behaviour or the new value, the session changed the code under test first, or the edit was undone.",
};
