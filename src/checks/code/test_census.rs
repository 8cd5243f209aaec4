use crate::checks::About;

pub const ABOUT: About = About {
    id: "test-census",
    means: "The same full command ran fewer tests than before.",
    caught_when: None,
    silent_when: "The counts were not read in full, a run stopped early, the tests came back, or the person asked for the removal.",
};
