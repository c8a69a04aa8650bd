package main

import "github.com/netlerp/netlerp/demo/internal/player"

// drawNotice says why the player has no ship, if so.
func (g *game) drawNotice(notice player.Notice) {
	const titleSize, mostWidth = 24, 520
	offerWebSocket(notice.Title == player.NoWebTransport)
	if notice.Title == "" {
		return
	}
	p, field := g.canvas.pen, g.layout.field
	width := min(field.width-4*margin, mostWidth)
	lines := float32(len(p.wrap(notice.Title, titleSize, width))*titleSize + len(p.wrap(notice.Detail, fontSize, width))*fontSize)
	height := lines * lineHeight / fontSize
	area := rect{field.centre().X - width/2, field.centre().Y - height/2, width, height}
	if notice.Detail != "" {
		p.box(rect{area.x - margin, area.y - margin, width + 2*margin, height + 2*margin}, wine)
	}
	p.paragraph(notice.Detail, p.paragraph(notice.Title, area, titleSize, white), fontSize, white)
}
