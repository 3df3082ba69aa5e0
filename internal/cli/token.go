package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"reckon/internal/model"
	"reckon/internal/store/access"
	"reckon/internal/store/pg"
)

func tokenCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke tokens for the console and the HTTP API",
		Long: "Once a token has been created, every request but the health checks needs a token or a sign-on,\n" +
			"also on localhost.",
		Example: `  reckon token create night-shift --role viewer --for 90d
  reckon token create gateway-7 --role writer --stream plant
  reckon token revoke gateway-7 --reason "Scrapped"`,
	}
	cmd.AddCommand(createTokenCommand(a), listTokensCommand(a), revokeTokenCommand(a))
	return a.command(cmd, nil, func() error { return cmd.Help() })
}

func createTokenCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME --role ROLE", Short: "Print a new token, once", Args: arguments(1, 1)}
	role := cmd.Flags().String("role", "", "the `ROLE`: a viewer reads, a writer only appends, an operator also acts")
	life := durationFlag(cmd, "for", 0, "let it expire after this `LENGTH`, such as 90d")
	checkFlags := func() error {
		switch {
		case *role == "":
			return errors.New("say what the token may do, with --role viewer, --role writer or --role operator")
		case a.given("for") && *life <= 0:
			return errors.New("--for must be more than 0; leave it out for a token that does not expire")
		case a.given("stream") && a.stream == "":
			return errors.New("--stream is empty; name a stream, or leave it out for a token that reaches them all")
		}
		return nil
	}
	return a.command(cmd, options{withJSON, withSignature, checking(checkFlags), withDatabase, withStreams}, func() error {
		holder := model.Caller{Name: a.args[0], Role: model.Role(*role), Stream: a.stream}
		secret, token, err := a.act().CreateToken(a.ctx, holder, time.Duration(*life), a.reason)
		if errors.Is(err, access.ErrNameTaken) {
			return fmt.Errorf("%w; choose another, or run `reckon token revoke %s` first", err, holder.Name)
		} else if err != nil {
			return err
		}
		a.out.JSON(struct {
			Secret string `json:"token"`
			access.Token
		}{secret, token})
		a.out.Linef("%s", secret)
		a.notes.Linef("Keep this token now, since it cannot be shown again. Every request to the worker needs a token.")
		return nil
	})
}

func listTokensCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the tokens, without their secrets"}
	all := cmd.Flags().Bool("all", false, "include those that are revoked")
	return a.command(cmd, options{withJSON, withDatabase}, func() error {
		tokens, err := a.db.Tokens().List(a.ctx)
		if err != nil {
			return err
		}
		tokens = slices.DeleteFunc(tokens, func(t access.Token) bool { return t.RevokedAt != nil && !*all })
		a.out.JSON(map[string][]access.Token{"tokens": tokens})
		if len(tokens) == 0 {
			a.out.Linef("No tokens.")
			return nil
		}
		table := a.out.Table("NAME", "ROLE", "STREAM", "STATE", "EXPIRES", "CREATED", "BY")
		for _, t := range tokens {
			expires := "never"
			if t.ExpiresAt != nil {
				expires = a.out.Time(*t.ExpiresAt)
			}
			table.Row(t.Name, t.Role, cmp.Or(t.Stream, "(all)"), t.State, expires, a.out.Time(t.CreatedAt), t.CreatedBy)
		}
		table.End()
		return nil
	})
}

func revokeTokenCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "revoke NAME", Short: "End a token, and the logins made with it", Args: arguments(1, 1)}
	return a.command(cmd, options{withJSON, withSignature, withDatabase}, func() error {
		token, err := a.act().RevokeToken(a.ctx, a.args[0], a.reason)
		if errors.Is(err, pg.ErrNotFound) {
			return fmt.Errorf("there is no token %.80q to revoke; `reckon token list` shows their names", a.args[0])
		} else if err != nil {
			return err
		}
		a.out.JSON(token)
		a.out.Linef("The token %s is revoked. Every worker refuses it within seconds.", token.Name)
		return nil
	})
}
