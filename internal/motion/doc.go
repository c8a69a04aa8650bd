// Package motion turns an entity's ring of samples into the state to draw. It
// is the one sampler: the client's picture, the server's rewind and the grading
// of guesses all use it. docs/curves.md explains the method.
//
// What is drawn depends on the ring, on a [Moment], and on the corrections that
// are still fading in the entity's [Memory]. Given the same rings at the same
// moments, any processor draws the same. For that, each product that feeds a sum
// is rounded by an explicit conversion, which keeps arm64 from fusing the two.
//
// Nothing here has a clock, allocates, or is safe for concurrent use.
package motion
