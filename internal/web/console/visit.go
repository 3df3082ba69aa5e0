package console

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"reckon/internal/act"
	"reckon/internal/config"
	"reckon/internal/config/settings"
	"reckon/internal/model"
	"reckon/internal/store/books"
	"reckon/internal/store/pg"
)

// visit is one request, and what a page needs to answer it. Templates see its exported fields and methods.
type visit struct {
	*site
	params
	links
	frame
	response
	ctx    context.Context
	Caller model.Caller
	// Config is that in force, once withFrame has read the stored settings.
	Config *config.Config
	// id is the number at {id} in the route, if it has one.
	id int64
	// Pager is set by paged.
	Pager pager
	// refused is the address of the form that was sent and is shown again, if any.
	refused string
}

// obey makes the visit go by a config, and read and show times in its zone.
func (v *visit) obey(c *config.Config) {
	v.Config, v.zone, v.Now = c, c.Location, v.Now.In(c.Location)
}

// withFrame chooses the stream, loads the frame and reads the id before a page runs.
func withFrame(page pageFunc) pageFunc {
	return func(v *visit) (err error) {
		v.TemporalDown = v.temporal.problem(v.background, v.Temporal)
		inForce, err := settings.InForce(v.ctx, v.DB, v.Config)
		if err != nil {
			return err
		}
		v.obey(inForce)
		asked := cmp.Or(v.form.Get("stream"), v.Caller.Stream)
		if err := v.reach(asked); err != nil {
			return err
		}
		v.Stream, err = v.load(v.ctx, v.DB, asked)
		v.Streams = slices.DeleteFunc(v.Streams, func(s books.StreamName) bool { return !v.Caller.Reaches(s.Name) })
		if err != nil {
			return err
		}
		if text := v.r.PathValue("id"); text != "" {
			if v.id, err = strconv.ParseInt(text, 10, 64); err != nil || v.id < 0 {
				return pg.ErrNotFound
			}
		}
		return page(v)
	}
}

// render answers with the template of that name, which sees page as .Page.
func (v *visit) render(name, title string, page any) error {
	if v.Complaint != "" {
		v.status = cmp.Or(v.status, http.StatusBadRequest)
	}
	if v.r.Method != http.MethodGet {
		// The browser's address is then that of the form, which cannot be fetched again.
		v.Refresh, v.Busy = 0, false
	}
	return v.writeHTML(v.templates.in(v.zone)["templates/"+name+".html"], view{v, title, page})
}

// operator is the person who acts. Only those who share http.token have no name, and may type one.
func (v *visit) operator() act.Operator {
	name := cmp.Or(v.Caller.Name, "console")
	if by := v.Param("by"); by != "" && v.Caller.Name == "" {
		name = fmt.Sprintf("%.100s (console)", by)
	}
	return act.Operator{DB: v.DB, Name: name}
}
