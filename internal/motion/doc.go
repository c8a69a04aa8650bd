// Package motion draws a position from its samples: on a curve between them,
// and by a guess past the newest. It also grades those guesses, and chooses how
// far back to draw. docs/curves.md explains the method.
//
// A [Path] is one entity. What it draws depends only on its samples and on when
// each was added, which a [Log] records, so a server can draw the same.
//
// Nothing here has a clock, allocates, or is safe for concurrent use.
package motion
