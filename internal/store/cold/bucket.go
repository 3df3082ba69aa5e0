package cold

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// transferTime allows for a file of the usual size on a line of half a megabit.
const transferTime = 5 * time.Minute

// bucket is a shelf in an S3 store.
type bucket struct {
	client       minio.Core
	name, prefix string
}

func openBucket(place Place, login Login, name, prefix string) (shelf, error) {
	if login.AccessKeyID == "" || login.SecretAccessKey == "" {
		return nil, errors.New("this process has no key to the bucket; set cold_storage.access_key_id and " +
			"secret_access_key, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	host, plain := strings.CutPrefix(cmp.Or(place.Endpoint, "s3.amazonaws.com"), "http://")
	transport, err := minio.DefaultTransport(!plain)
	if err != nil {
		return nil, err
	}
	// Requests are few and large, so nothing is gained by a connection that would have to be closed some day.
	transport.DisableKeepAlives, transport.ResponseHeaderTimeout = true, 20*time.Second
	client, err := minio.NewCore(strings.TrimRight(strings.TrimPrefix(host, "https://"), "/"), &minio.Options{
		Creds:  credentials.NewStaticV4(login.AccessKeyID, login.SecretAccessKey, login.SessionToken),
		Secure: !plain, Region: place.Region, Transport: transport, MaxRetries: 2,
	})
	if err != nil {
		return nil, err
	}
	return bucket{*client, name, prefix}, nil
}

func (b bucket) key(name string) string { return path.Join(b.prefix, name) }

func (b bucket) get(ctx context.Context, name string, limit int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	body, info, _, err := b.client.GetObject(ctx, b.name, b.key(name), minio.GetObjectOptions{})
	if err != nil {
		return nil, explainBucket(err)
	}
	defer func() { _ = body.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, max(0, min(info.Size, limit))+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(body, limit))
	return data.Bytes(), explainBucket(err)
}

func (b bucket) put(ctx context.Context, name string, data []byte, replace bool) error {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	// A bucket with object lock demands the MD5, and an upload in parts would leave them behind when it is killed.
	options := minio.PutObjectOptions{SendContentMd5: true, DisableMultipart: true}
	if !replace {
		options.SetMatchETagExcept("*")
	}
	_, err := b.client.Client.PutObject(ctx, b.name, b.key(name), bytes.NewReader(data), int64(len(data)), options)
	if !replace && minio.ToErrorResponse(err).StatusCode == http.StatusNotImplemented {
		// Some stores have no conditional writes. The caller has just looked, and found no such file.
		return b.put(ctx, name, data, true)
	}
	return explainBucket(err)
}

func (b bucket) list(ctx context.Context, folder string, found func(listing)) error {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	options := minio.ListObjectsOptions{Prefix: b.key(folder) + "/"}
	for object := range b.client.ListObjectsIter(ctx, b.name, options) {
		if object.Err != nil {
			return explainBucket(object.Err)
		}
		found(listing{folder + "/" + strings.TrimPrefix(object.Key, options.Prefix), object.Size, object.LastModified})
	}
	return ctx.Err()
}

func (b bucket) remove(ctx context.Context, name string) error {
	return explainBucket(b.client.RemoveObject(ctx, b.name, b.key(name), minio.RemoveObjectOptions{}))
}

func explainBucket(err error) error {
	if failed, is := errors.AsType[*url.Error](err); is {
		return fmt.Errorf("the bucket cannot be reached (%w)", failed.Err)
	}
	switch answer := minio.ToErrorResponse(err); {
	case answer.Code == minio.NoSuchKey:
		return fs.ErrNotExist
	case answer.StatusCode == http.StatusPreconditionFailed:
		return fs.ErrExist
	case answer.Code != "":
		return fmt.Errorf("the bucket answers %s (%s)", answer.Code, strings.TrimSuffix(answer.Message, "."))
	}
	return err
}
