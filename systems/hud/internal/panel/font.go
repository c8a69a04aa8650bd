package panel

import (
	"image"
	"image/color"
	"strings"
	"unicode"

	"golang.org/x/image/font/basicfont"
)

// A font is a mask for each character. Bitmaps have no half-covered pixels, so
// text stays sharp however the game's screen is enlarged.
type font struct {
	glyphs map[rune]*image.Alpha // their top rows are level with the top of a capital
	height int                   // of a capital
}

// width is that of a line of text, with a pixel between characters.
func (f font) width(text string) (w int) {
	for _, r := range text {
		w += f.glyphs[r].Rect.Dx() + 1
	}
	return max(w-1, 0)
}

// regularFont is the X11 fixed font, whose characters are 7 pixels apart.
func regularFont() font {
	const above = 2 // blank rows over a capital
	face := basicfont.Face7x13
	f := font{glyphs: map[rune]*image.Alpha{}, height: face.Ascent - above}
	for r := ' '; r <= '~'; r++ {
		top := int(r-' ') * face.Height
		cell := image.Rect(0, top+above, face.Width, top+face.Height)
		f.glyphs[r] = face.Mask.(*image.Alpha).SubImage(cell).(*image.Alpha)
	}
	return f
}

// smallGlyphs is a row of characters and then five rows of their pixels, three
// times over. The 0 is round and the 8 square, so that they differ in five pixels.
const smallGlyphs = `
0   1   2   3   4   5   6   7   8   9   . -  %   /
.#. .#. ##. ##. #.# ### .## ### ### ### . .. #.# ..#
#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# . .. ..# ..#
#.# .#. .#. .#. ### ##. ### .#. ### ### . ## .#. .#.
#.# .#. #.. ..# ..# ..# #.# .#. #.# ..# . .. #.. #..
.#. ### ### ##. ..# ##. ### .#. ### ##. # .. #.# #..

A   B   C   D   E   F   G    H   I J   K   L   M
.#. ##. .## ##. ### ### .### #.# # ..# #.# #.. #...#
#.# #.# #.. #.# #.. #.. #... #.# # ..# #.# #.. ##.##
### ##. #.. #.# ##. ##. #.## ### # ..# ##. #.. #.#.#
#.# #.# #.. #.# #.. #.. #..# #.# # #.# #.# #.. #...#
#.# ##. .## ##. ### #.. .### #.# # .#. #.# ### #...#

N    O    P   Q    R   S   T   U   V   W     X   Y   Z
#..# .##. ##. .##. ##. .## ### #.# #.# #...# #.# #.# ###
##.# #..# #.# #..# #.# #.. .#. #.# #.# #...# #.# #.# ..#
#.## #..# ##. #..# ##. .#. .#. #.# #.# #.#.# .#. .#. .#.
#..# #..# #.. #.#. #.# ..# .#. #.# #.# ##.## #.# .#. #..
#..# .##. #.. .#.# #.# ##. .#. ### .#. #...# #.# .#. ###`

// smallFont has capitals only, five pixels high, and draws small letters with them.
func smallFont() font {
	f := font{glyphs: map[rune]*image.Alpha{' ': image.NewAlpha(image.Rect(0, 0, 1, 1))}, height: 5}
	for block := range strings.SplitSeq(strings.TrimSpace(smallGlyphs), "\n\n") {
		rows := strings.Split(block, "\n")
		for i, name := range strings.Fields(rows[0]) {
			glyph := image.NewAlpha(image.Rect(0, 0, len(strings.Fields(rows[1])[i]), f.height))
			for y, row := range rows[1:] {
				for x, pixel := range strings.Fields(row)[i] {
					if pixel == '#' {
						glyph.Set(x, y, color.Opaque)
					}
				}
			}
			r := rune(name[0])
			f.glyphs[r], f.glyphs[unicode.ToLower(r)] = glyph, glyph
		}
	}
	return f
}
