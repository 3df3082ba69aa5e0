package console

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed assets templates
var files embed.FS

// assetsVersion is in each asset's address, so that browsers may keep them for good.
var assetsVersion = sync.OnceValue(func() string {
	hash := sha256.New()
	names, _ := fs.Glob(files, "assets/*")
	for _, name := range names {
		content, _ := files.ReadFile(name)
		hash.Write(content)
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
})

func serveAsset(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
}

// templates keeps the parsed pages of each zone, since `reckon apply` can change the zone while the console runs.
type templates struct{ byZone sync.Map }

func (t *templates) in(zone *time.Location) map[string]*template.Template {
	parsed, known := t.byZone.Load(zone.String())
	if !known {
		parsed, _ = t.byZone.LoadOrStore(zone.String(), parseTemplates(zone))
	}
	return parsed.(map[string]*template.Template)
}

// parseTemplates returns each file of templates/ by its path, parsed together with the frame and the shared parts.
func parseTemplates(zone *time.Location) map[string]*template.Template {
	names, _ := fs.Glob(files, "templates/*.html")
	parsed := map[string]*template.Template{}
	for _, name := range names {
		page := template.New("").Funcs(templateFuncs(zone))
		parsed[name] = template.Must(page.ParseFS(files,
			"templates/frame.html", "templates/parts.html", "templates/flaws.html", name))
	}
	return parsed
}

// view is what a template is given.
type view struct {
	*visit
	Title string
	Page  any
}

func (view) Sections() []section { return sections }

// Section returns the entry of the navigation that this page belongs to.
func (v view) Section() section {
	first, _, _ := strings.Cut(strings.TrimPrefix(v.r.URL.Path, "/"), "/")
	for _, s := range sections {
		if slices.Contains(s.owns, first) {
			return s
		}
	}
	return sections[0]
}

// confirmations follow an action. The URL only picks one, so that no link can put words on a page.
var confirmations = map[string]string{
	"silenced":   "The silence is recorded.",
	"unsilenced": "The silence has ended.",
	"erased":     "The message is erased, with all that was made from it.",
	"retired":    "The device is retired, and is not watched until it sends again.",
	"renamed":    "Renamed, with its whole history. Messages under the old name follow.",
	"merged":     "Merged. Messages under the old name follow.",
	"dismissed":  "%s. They are kept, and the problem reopens if it happens again.",
	"none-open":  "Nothing more was dismissed, since those dead letters were closed already.",
}

func (v view) Confirmation() string {
	text := confirmations[v.Param("done")]
	if count, err := strconv.ParseUint(v.Param("count"), 10, 63); err == nil {
		return strings.Replace(text, "%s", "Dismissed "+counted(int64(count), "dead letter"), 1)
	}
	return strings.Replace(text, "%s", "Dismissed", 1)
}
