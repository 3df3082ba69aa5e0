package settings

import (
	"cmp"

	"reckon/internal/config"
	"reckon/internal/store/cold"
)

// ColdLogin returns a file's key to the bucket. Unlike the bucket's address, it is never stored.
func ColdLogin(file *config.Config) cold.Login {
	id, secret, token := file.ColdStorage.Key()
	return cold.Login{AccessKeyID: string(id), SecretAccessKey: string(secret), SessionToken: string(token)}
}

// ColdPlace returns the part of the config that is stored.
func ColdPlace(c config.ColdStorage) cold.Place {
	return cold.Place{URL: c.URL, Endpoint: c.Endpoint, Region: c.Region}
}

func coldValues(p cold.Place) []keyText {
	values := []keyText{{"cold_storage.url", cmp.Or(p.URL, absent)}}
	for _, v := range []keyText{{"cold_storage.endpoint", p.Endpoint}, {"cold_storage.region", p.Region}} {
		if v.text != "" {
			values = append(values, v)
		}
	}
	return values
}
