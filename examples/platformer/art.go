package main

import (
	"image"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// The sprites are written as text, a letter for each pixel. The player faces right, and wears c.
const (
	head = `
...cccc...
..cccccc..
.cccccccc.
..sssksk..
..ssssss..
...ssss...
..cccccc..
.sccccccs.
.sccccccs.
..kkyykk..
..cccccc..`
	standing = `
..cc..cc..
..cc..cc..
..kkk.kkk.`
	striding = `
.ccc..ccc.
kcc....cc.
kk.....kkk`
	sword = `
.y..........
.y..........
kywwwwwwwww.
kygggggggggw
.y..........`
	ball = `
....wwww....
..wwwwwrrr..
.wwwwwwrrrr.
.wwwwwwrrrr.
rrwwwwrrrrrr
rrrrwwrrrrrr
rrrrrrwwrrrr
rrrrrrwwwwrr
.rrrrwwwwww.
.rrrrwwwwww.
..rrrwwwww..
....wwww....`
	star = `
..y..
.yyy.
yywyy
.yyy.
..y..`
	turf = `
llllllll
mlmmlmlm
bmbmmbmb
bbbbbbbb
bdbbbbdb
bbbbdbbb
bbbbbbbb
dbbdbbbd`
	girder = `
yyyyyyyy
gggggggg
gkggggkg
gggggggg
kkkkkkkk`
)

var (
	sky, hills = rgb(0x1d2b53), rgb(0x29406b)
	palette    = map[rune]color.RGBA{
		'k': rgb(0x14141e), 'w': rgb(0xfff1e8), 's': rgb(0xffccaa), 'y': rgb(0xffec27), 'r': rgb(0xff004d),
		'g': rgb(0x9badb7), 'l': rgb(0x6ee26e), 'm': rgb(0x2e9e4f), 'b': rgb(0x8a5236), 'd': rgb(0x5f3a2a),
	}
)

func rgb(c uint32) color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255} }

type art struct {
	me, rival                       [2]*ebiten.Image // standing and striding
	sword, ball, star, turf, girder *ebiten.Image
}

func newArt() art {
	player := func(clothes color.RGBA) [2]*ebiten.Image {
		return [...]*ebiten.Image{sprite(head+standing, clothes), sprite(head+striding, clothes)}
	}
	plain := func(text string) *ebiten.Image { return sprite(text, color.RGBA{}) }
	return art{player(rgb(0x29adff)), player(rgb(0xffa300)), plain(sword), plain(ball), plain(star), plain(turf), plain(girder)}
}

func sprite(text string, clothes color.RGBA) *ebiten.Image {
	rows := strings.Fields(text)
	img := image.NewRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x, letter := range row {
			if img.SetRGBA(x, y, palette[letter]); letter == 'c' {
				img.SetRGBA(x, y, clothes)
			}
		}
	}
	return ebiten.NewImageFromImage(img)
}
