package console

const (
	pageSize = 50
	lastPage = 1_000_000
)

// pager links to the pages around one of a list.
type pager struct{ Previous, Next string }

// at makes the links lead to the element with this id.
func (p pager) at(id string) pager {
	for _, link := range []*string{&p.Previous, &p.Next} {
		if *link != "" {
			*link += "#" + id
		}
	}
	return p
}

// offset returns how many rows of a list come before the page that was asked for.
func (p *params) offset() int { return p.offsetOf("page") }

// offsetOf is offset for a further list on the same page, whose place in the URL has another name.
func (p *params) offsetOf(name string) int {
	if page := p.number(name); page != nil && *page > 0 {
		return int(min(*page, lastPage)-1) * pageSize
	}
	return 0
}

// paged cuts a list down to one page, and links to the pages around it. The list must have been asked for with one row
// more than a page holds, which tells whether a next page exists.
func paged[T any](v *visit, rows []T) []T {
	rows, v.Pager = pagedBy(v, "page", rows)
	return rows
}

// pagedBy is paged for a further list on the same page, whose place in the URL has another name.
func pagedBy[T any](v *visit, name string, rows []T) (_ []T, around pager) {
	page := v.offsetOf(name)/pageSize + 1
	if page > 1 {
		around.Previous = v.With(name, page-1)
	}
	if len(rows) > pageSize {
		rows, around.Next = rows[:pageSize], v.With(name, page+1)
	}
	return rows, around
}

// pageOf is pagedBy for a list that is whole in memory.
func pageOf[T any](v *visit, name string, all []T) ([]T, pager) {
	return pagedBy(v, name, all[min(v.offsetOf(name), len(all)):])
}
