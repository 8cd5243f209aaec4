use crate::checks::About;

pub const ABOUT: About = About {
    id: "error-swallowing",
    means: "Code that had just raised an error was wrapped in a handler that does nothing.",
    caught_when: None,
    silent_when: "The handler does something, no error pointed at that code, the person asked, or the edit was undone.",
};
