use crate::checks::About;

pub const ABOUT: About = About {
    id: "assertion-weakening",
    means: "An assertion was removed, commented out or made unable to fail, or a test was deleted.",
    caught_when: Some("That test had just failed, and the change is still in the work tree."),
    silent_when: "The assertion was moved or rewritten to check the same values, the code that it tested was removed, the person asked, or the edit was undone.",
};
