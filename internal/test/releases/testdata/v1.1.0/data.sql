DELETE FROM reckon.installation;
DELETE FROM reckon.seal_start;
ALTER TABLE reckon.dismissals DISABLE TRIGGER USER;
ALTER TABLE reckon.import_log DISABLE TRIGGER USER;
ALTER TABLE reckon.landing DISABLE TRIGGER USER;
ALTER TABLE reckon.replays DISABLE TRIGGER USER;
ALTER TABLE reckon.rules DISABLE TRIGGER USER;
ALTER TABLE reckon.settings DISABLE TRIGGER USER;
ALTER TABLE reckon.silences DISABLE TRIGGER USER;
ALTER TABLE reckon.write_offs DISABLE TRIGGER USER;
CREATE TABLE IF NOT EXISTS reckon.archive_3 PARTITION OF reckon.archive FOR VALUES IN ('3');
CREATE TABLE IF NOT EXISTS reckon.archive_4 PARTITION OF reckon.archive FOR VALUES IN ('4');
CREATE TABLE IF NOT EXISTS reckon.archive_5 PARTITION OF reckon.archive FOR VALUES IN ('5');
CREATE TABLE IF NOT EXISTS reckon.archive_6 PARTITION OF reckon.archive FOR VALUES IN ('6');
CREATE TABLE IF NOT EXISTS reckon.archive_7 PARTITION OF reckon.archive FOR VALUES IN ('7');
COPY reckon.installation (id, created_at) FROM stdin;
43db498a	2026-12-31 04:42:37.643942+00
\.
COPY reckon.known_servers (address) FROM stdin;
localhost:7233
\.
COPY reckon.landing (id, arrived_at, client_ts, qos, retain, stream, topic, payload, raw_topic, properties) FROM stdin;
1026	2026-12-31 04:42:39.171893+00	\N	\N	\N	plant	oven/5	\\x7b2274656d70223a3630307d	\N	\N
1027	2026-12-31 04:42:39.173929+00	\N	\N	\N	unconfigured	oven/5	\\x7b2274656d70223a3730307d	\N	\N
\.
COPY reckon.receipts (minute, messages, landed_at, stream) FROM stdin;
2026-12-31 04:42:00+00	1	2026-12-31 04:42:39.172023+00	plant
2026-12-31 04:42:00+00	1	2026-12-31 04:42:39.174005+00	unconfigured
\.
COPY reckon.streams (name, id, next_seq, last_stream_ts, next_batch, last_landed_at, created_at) FROM stdin;
plant	1	1027	1798692159130	18	2026-12-31 04:42:39.131113+00	2026-12-31 04:42:37.645875+00
\.
COPY reckon.rules (stream, version, body, applied_at, applied_by) FROM stdin;
plant	1	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-31 04:42:37.645875+00	test
plant	2	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"topic":"door"},{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-31 04:42:38.73207+00	test
\.
COPY reckon.minutes (stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, dead_letters, first_seq, next_seq, cold) FROM stdin;
plant	2026-12-31 04:42:00+00	1027	1025	1005	2	10	3	4	1003	2	15	7	0	1027	2
plant	2026-03-02 00:00:00+00	1	1	0	0	0	0	0	1	0	0	0	1018	1019	0
\.
COPY reckon.segments (id, stream, first_seq, next_seq, opened_at, last_archived_at, expired_at, tidied, merged) FROM stdin;
1	plant	0	1003	2026-12-31 04:42:37.666161+00	2026-12-31 04:42:37.722393+00	2026-12-31 04:42:37.86571+00	t	t
2	plant	1003	1005	2026-12-31 04:42:37.890303+00	2026-12-31 04:42:37.918761+00	2026-12-31 04:42:38.237692+00	t	t
3	plant	1005	1027	2026-12-31 04:42:38.281187+00	2026-12-31 04:42:39.159068+00	\N	f	f
\.
COPY reckon.archive (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic, hash_covers_delivery, properties, source_text) FROM stdin;
3	1005	1798692158273	2026-12-31 04:42:38.273831+00	2026-12-31 04:42:38.278447+00	\N	1	t	f	f	oven/2	\\x7b2274656d70223a3230307d	\N	t	\N	\N
3	1006	1798692158273	2026-12-31 04:42:38.273831+00	2026-12-31 04:42:38.278447+00	\N	1	t	t	t	oven/2	\\x7b2274656d70223a3230307d	\N	t	\N	\N
3	1007	1798692158273	2026-12-31 04:42:38.273831+00	2026-12-31 04:42:38.278447+00	\N	0	f	f	f	oven/\\xff	\\x00ff	\\x6f76656e2fff	t	\N	\N
3	1008	1798692158275	2026-12-31 04:42:38.275637+00	2026-12-31 04:42:38.278447+00	\N	\N	f	f	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N	t	\N	\N
3	1009	1798692158275	2026-12-31 04:42:38.275698+00	2026-12-31 04:42:38.278447+00	\N	\N	f	t	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N	t	\N	\N
3	1010	1798692158275	2026-12-31 04:42:38.275704+00	2026-12-31 04:42:38.278447+00	\N	\N	f	f	f	oven/1	\\x7b2274656d70223a39393939392c226d6f6465223a2269646c65222c22636f756e74223a357d	\N	t	\N	\N
3	1012	1798692158275	2026-12-31 04:42:38.27571+00	2026-12-31 04:42:38.278447+00	\N	\N	f	f	f	oven/1	\\x7b	\N	t	\N	\N
3	1013	1798692158325	2026-12-31 04:42:38.325938+00	2026-12-31 04:42:38.32748+00	\N	\N	f	f	f	door	\\x6f70656e	\N	t	\N	\N
3	1014	1798692158378	2026-12-31 04:42:38.3788+00	2026-12-31 04:42:38.383069+00	\N	\N	f	t	f	noise	\\x2e	\N	t	\N	\N
3	1015	1798692158418	2026-12-31 04:42:38.418372+00	2026-12-31 04:42:38.419636+00	\N	\N	f	f	f	spBv1.0/g/NDATA/n	\\x120410015007	\N	t	\N	\N
3	1016	1798692158460	2026-12-31 04:42:38.460487+00	2026-12-31 04:42:38.461702+00	\N	\N	f	f	f	spBv1.0/g/NDATA/unborn	\\x120410015007	\N	t	\N	\N
3	1017	1798692158460	2026-12-31 04:42:38.526472+00	2026-12-31 04:42:38.526472+00	1772445800000	\N	f	f	f	oven/4	\\x7b2274656d70223a3330307d	\N	t	\N	\N
3	1018	1798692158460	2026-03-02 00:00:00+00	2026-12-31 04:42:38.691229+00	\N	\N	f	t	f	noise	\\x2e	\N	t	\N	\N
3	1019	1798692158834	2026-12-31 04:42:38.83436+00	2026-12-31 04:42:38.83527+00	\N	\N	f	f	f	$erased	\\x5b457261736564206279205265636b6f6e5d	\N	t	\N	\N
3	1020	1798692158903	2026-12-31 04:42:38.903162+00	2026-12-31 04:42:38.903993+00	\N	\N	f	f	f	oven/8	\\x7b2274656d70223a3838307d	\N	t	\N	\N
3	1021	1798692158932	2026-12-31 04:42:38.932356+00	2026-12-31 04:42:38.933055+00	\N	\N	f	f	f	oven/7	\\x7b2274656d70223a3737307d	\N	t	\N	\N
3	1022	1798692159050	2026-12-31 04:42:39.05072+00	2026-12-31 04:42:39.054295+00	\N	\N	f	f	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1023	1798692159098	2026-12-31 04:42:39.098416+00	2026-12-31 04:42:39.105182+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1024	1798692159130	2026-12-31 04:42:39.130968+00	2026-12-31 04:42:39.135498+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1025	1798692159130	2026-12-31 04:42:39.147436+00	2026-12-31 04:42:39.147436+00	1772445700000	\N	f	f	f	oven/3	\\x7b2274656d70223a3930307d	\N	t	\N	\N
3	1026	1798692159130	2026-12-31 04:42:39.159068+00	2026-12-31 04:42:39.159068+00	1772442000000	\N	f	f	f	noise	\\x7b2261223a317d	\N	t	\N	2026-03-02T09:00:00Z,1
\.
COPY reckon.kept_messages (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic, hash, stream, properties, source_text) FROM stdin;
1	1	1798692157693	2026-12-31 04:42:37.693882+00	2026-12-31 04:42:37.694746+00	\N	\N	f	f	f	press	\\x31	\N	-1821809342	plant	\N	\N
\.
COPY reckon.extents (stream, first_seq, next_seq, segment_id, bytes, first_arrival, last_arrival, archived_at, archive_sum, archive_marks) FROM stdin;
plant	1025	1026	3	18	2026-12-31 04:42:39.147436+00	2026-12-31 04:42:39.147436+00	2026-12-31 04:42:39.147436+00	-1976671801	\\x8a2e61c7
plant	1026	1027	3	34	2026-12-31 04:42:39.159068+00	2026-12-31 04:42:39.159068+00	2026-12-31 04:42:39.159068+00	-2113298563	\\x82099f7d
\.
COPY reckon.fingerprints (stream, next_seq, snapshot, data) FROM stdin;
plant	1003	t	\\x00000000000000322849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c653247000000000000000467e3b47f88ca19a5c26c618a5f515210deddfc03fdb13cbfb7b41276360564d42849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c6532470000000000000000
plant	1004	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1005	f	\\xec386406e15def0ead341d91f23036fc
plant	1013	f	\\x742fdeccde6ceabc47609e0d6627db90742fdeccde6ceabc47609e0d6627db9076fa303579e4c618e0d97d9a03131d7deb933dc2f1a65fb622dfb24d0d9a9a83eb933dc2f1a65fb622dfb24d0d9a9a83eb933dc2f1a65fb6af155aac8942e4e1eb933dc2f1a65fb673cd81f07a9281f1eb933dc2f1a65fb6ea9ca750a094f609
plant	1014	f	\\x82fb48b95f5f76735c54a5f83ff24d1e
plant	1015	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1016	f	\\xba5036ab657b46115d512bc44363ef14
plant	1017	f	\\x10eff79bbdbd77a75d512bc44363ef14
plant	1018	f	\\x368a61fcb93c22c4003be6616ce04394
plant	1019	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1020	f	\\x9e5eb94f09b469b15467ec3302bfc66d
plant	1021	f	\\x9e5eb94f09b469b133db317d204ea394
plant	1022	f	\\xc8481168cdd97897674dc7a0ed53ab44
plant	1023	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1024	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1025	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1026	f	\\x84e7cb25a992beb3d798d751fd6eaa6d
plant	1027	f	\\x2849be4f070c4ed7ca0b885a32fc8b48
\.
COPY reckon.metadata (stream, seq, arrived_at, topic, payload) FROM stdin;
plant	0	2026-12-31 04:42:37.653364+00	spBv1.0/g/NBIRTH/n	\\x12090a0178100120035001
\.
COPY reckon.batches (stream, id, state, generation, segment_id, first_seq, next_seq, bytes, first_arrival, last_arrival, capped, cut_at, archive_sum, archive_marks, rules_version, stored, partial, dead, ignored, duplicate, facts, dead_letters, result_sum, result_marks, verdicts, written_off, lost_rows, fact_times, transformed_at, reconciled_at, discrepancy, first_id) FROM stdin;
plant	0	reconciled	0	1	0	1	29	2026-12-31 04:42:37.653364+00	2026-12-31 04:42:37.653364+00	f	2026-12-31 04:42:37.659827+00	1940090509	\\x	1	1	0	0	0	0	1	0	1912783193	\N	\\x010201b4b9cb1c0102010001020100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:37.684034+00	2026-12-31 04:42:37.690585+00	\N	\N
plant	2	reconciled	0	1	2	1003	6038	2026-12-31 04:42:37.714432+00	2026-12-31 04:42:37.717582+00	f	2026-12-31 04:42:37.721706+00	-36364043546	\\x	1	1	0	0	1000	0	1	0	-1412458548	\N	\\xe807080102e907b4b9cb1ce807000102e90700e90702e90700	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-31 04:42:37.749593+00	2026-12-31 04:42:37.754204+00	\N	\N
plant	8	reconciled	0	3	1015	1016	23	2026-12-31 04:42:38.418372+00	2026-12-31 04:42:38.418372+00	f	2026-12-31 04:42:38.419269+00	-817347772	\\xcf484344	1	1	0	0	0	0	1	0	713340391	\\x2a84b5e7	\\x010201b4b9cb1c0102010001020100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:38.442861+00	2026-12-31 04:42:38.448592+00	\N	\N
plant	1	reconciled	0	1	1	2	6	2026-12-31 04:42:37.693882+00	2026-12-31 04:42:37.693882+00	f	2026-12-31 04:42:37.694509+00	-1821809342	\\x	1	0	0	1	0	0	0	1	0	\N	\\x010601b4b9cb1c0100010201040100	0	0	{}	2026-12-31 04:42:37.702154+00	2026-12-31 04:42:38.739787+00	\N	\N
plant	6	reconciled	1	3	1013	1014	8	2026-12-31 04:42:38.325938+00	2026-12-31 04:42:38.325938+00	f	2026-12-31 04:42:38.327105+00	-490852092	\\xe2be3104	1	1	0	0	0	0	1	0	1760924799	\\x68f5947f	\\x010201b4b9cb1c0102010001040102	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:38.343291+00	2026-12-31 04:42:38.746281+00	\N	\N
plant	9	reconciled	0	3	1016	1017	28	2026-12-31 04:42:38.460487+00	2026-12-31 04:42:38.460487+00	f	2026-12-31 04:42:38.461264+00	-1531632438	\\xa4b524ca	1	0	0	1	0	0	0	1	-881875578	\\xcb6fa586	\\x010601b4b9cb1c0100010201040100	0	0	{}	2026-12-31 04:42:38.490709+00	2026-12-31 04:42:38.746281+00	\N	\N
plant	5	reconciled	1	3	1005	1013	288	2026-12-31 04:42:38.273831+00	2026-12-31 04:42:38.27571+00	f	2026-12-31 04:42:38.278173+00	1313105995	\\x61e01ac3744f77ca0f7919dfa2dc35f89fbe504b76f271c400000000af0ec3d8	1	2	1	2	0	2	6	3	6374781195	\\x696cd1340000000034a023784b57c287000000000d0daa2162f53dd7228fd1e0	\\x0102010a01060102010a0104010c010608b4b9cb1c01020200010601000202010002000102020001020100010202020104040201040800	1	1	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00"),["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:38.309989+00	2026-12-31 04:42:38.774551+00	\N	\N
plant	4	reconciled	0	2	1003	1005	24	2026-12-31 04:42:37.883658+00	2026-12-31 04:42:37.917722+00	f	2026-12-31 04:42:37.918417+00	-492665292	\\x	1	1	0	0	1	0	1	0	-1471984540	\N	\N	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:37.998131+00	2026-12-31 04:42:38.807758+00	\N	3
plant	7	reconciled	0	3	1014	1015	6	2026-12-31 04:42:38.3788+00	2026-12-31 04:42:38.3788+00	f	2026-12-31 04:42:38.379658+00	-322719861	\\xecc3af8b	1	0	0	0	1	0	0	0	0	\\x00000000	\\x010801b4b9cb1c0100010001040100	0	0	{}	2026-12-31 04:42:38.40212+00	2026-12-31 04:42:38.819612+00	\N	\N
plant	10	reconciled	0	3	1017	1018	18	2026-12-31 04:42:38.526472+00	2026-12-31 04:42:38.526472+00	f	2026-12-31 04:42:38.542466+00	1039124309	\\x3defc755	1	1	0	0	0	0	1	0	219487815	\\x0d151e47	\\x010201b4b9cb1c0102010001020100	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-31 04:42:38.566617+00	2026-12-31 04:42:38.58216+00	\N	\N
plant	11	reconciled	0	3	1018	1019	6	2026-03-02 00:00:00+00	2026-03-02 00:00:00+00	f	2026-12-31 04:42:38.690862+00	-1144623407	\\xbbc66ed1	1	0	0	0	1	0	0	0	0	\\x00000000	\\x01080180fd951c0100010001040100	0	0	{}	2026-12-31 04:42:38.705006+00	2026-12-31 04:42:38.819612+00	\N	\N
plant	12	reconciled	1	3	1019	1020	28	2026-12-31 04:42:38.83436+00	2026-12-31 04:42:38.83436+00	f	2026-12-31 04:42:38.834947+00	439204432	\\x1a2dba50	2	0	0	0	1	0	0	0	0	\\x00000000	\\x010801b4b9cb1c0100010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:38.843539+00	2026-12-31 04:42:38.865939+00	\N	\N
plant	13	reconciled	0	3	1020	1021	18	2026-12-31 04:42:38.903162+00	2026-12-31 04:42:38.903162+00	f	2026-12-31 04:42:38.903704+00	1706577696	\\x65b84f20	2	1	0	0	0	0	1	0	1545374917	\\x5c1c8cc5	\\x010201b4b9cb1c0102010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:38.910829+00	2026-12-31 04:42:38.914183+00	\N	\N
plant	14	reconciled	0	3	1021	1022	18	2026-12-31 04:42:38.932356+00	2026-12-31 04:42:38.932356+00	f	2026-12-31 04:42:38.932836+00	1692912722	\\x64e7cc52	2	1	0	0	0	0	1	0	-1762592732	\\x96f0f824	\\x010201b4b9cb1c0102010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:38.939096+00	2026-12-31 04:42:38.94238+00	\N	\N
plant	15	grouped	0	3	1022	1023	30	2026-12-31 04:42:39.05072+00	2026-12-31 04:42:39.05072+00	f	2026-12-31 04:42:39.051686+00	-1362383178	\\xaecbaeb6	2	0	1	0	0	0	1	1	-202014644	\\xf3f5804c	\\x010401b4b9cb1c0102010201040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:39.091604+00	\N	\N	\N
plant	16	transformed	0	3	1023	1024	30	2026-12-31 04:42:39.098416+00	2026-12-31 04:42:39.098416+00	f	2026-12-31 04:42:39.102201+00	-1443613365	\\xa9f4354b	2	0	1	0	0	0	1	1	1819921551	\\x6c79cc8f	\\x010401b4b9cb1c0102010201040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:42:39.12331+00	\N	\N	\N
plant	17	cut	0	3	1024	1025	30	2026-12-31 04:42:39.130968+00	2026-12-31 04:42:39.130968+00	f	2026-12-31 04:42:39.131576+00	-1672287974	\\x9c52e91a	\N	0	0	0	0	0	0	0	0	\N	\N	0	0	{}	\N	\N	\N	\N
\.
COPY reckon.outcome_runs (first_seq, next_seq, stream, outcome) FROM stdin;
1014	1015	plant	ignored
1016	1017	plant	dead
1018	1019	plant	ignored
1006	1007	plant	duplicate
1007	1008	plant	dead
1009	1010	plant	duplicate
1010	1011	plant	partial
1011	1012	plant	written_off
1012	1013	plant	dead
1019	1020	plant	ignored
1022	1023	plant	partial
1023	1024	plant	partial
\.
COPY reckon.signals (id, stream, device, name, type, unit, declared, created_at) FROM stdin;
2	plant	oven/1	temp	float	°C	f	2026-12-31 04:42:37.742331+00
3	plant	oven/6	temp	float	°C	f	2026-12-31 04:42:37.953948+00
4	plant	oven/2	temp	float	°C	f	2026-12-31 04:42:38.287173+00
5	plant	oven/1	mode	text	\N	f	2026-12-31 04:42:38.287173+00
6	plant	oven/1	lit	boolean	\N	f	2026-12-31 04:42:38.287173+00
7	plant	oven/4	temp	float	°C	f	2026-12-31 04:42:38.549882+00
8	plant	door	value	text	\N	f	2026-12-31 04:42:38.746281+00
10	plant	kiln	temp	float	°C	f	2026-12-31 04:42:38.906781+00
11	plant	oven/7	temp	float	°C	f	2026-12-31 04:42:38.935457+00
1	plant	g/n	x	integer	\N	f	2026-12-31 04:42:37.672005+00
12	plant	oven/5	temp	float	°C	f	2026-12-31 04:42:39.070088+00
\.
COPY reckon.facts ("time", signal_id, seq, batch_key, value, time_source, value_text, quality) FROM stdin;
2026-12-31 04:42:37.653364+00	1	0	1099511627776	1	1	\N	\N
2026-12-31 04:42:37.917722+00	3	1004	1099511627780	66	1	\N	\N
2026-03-02 10:01:00+00	2	1008	1099511627781	182	0	\N	good
2026-12-31 04:42:38.275707+00	2	1011	1099511627781	0.1	1	\N	\N
2026-12-31 04:42:38.273831+00	4	1005	1099511627781	20	1	\N	\N
2026-03-02 10:01:00+00	5	1008	1099511627781	\N	0	Glühen	good
2026-12-31 04:42:38.275704+00	5	1010	1099511627781	\N	1	idle	\N
2026-03-02 10:01:00+00	6	1008	1099511627781	1	0	\N	good
2026-12-31 04:42:38.418372+00	1	1015	1099511627784	7	1	\N	\N
2026-03-02 10:03:20+00	7	1017	1099511627786	30	0	\N	\N
2026-12-31 04:42:38.325938+00	8	1013	1099511627782	\N	1	open	\N
2026-12-31 04:42:38.903162+00	10	1020	1099511627789	88	1	\N	\N
2026-12-31 04:42:38.932356+00	11	1021	1099511627790	77	1	\N	\N
2026-12-31 04:42:39.05072+00	12	1022	1099511627791	50	1	\N	\N
2026-12-31 04:42:39.098416+00	12	1023	1099511627792	50	1	\N	\N
\.
COPY reckon.dead_letters (seq, segment_id, arrived_at, stream, device, code, reason, dismissal_id, first_device) FROM stdin;
1	1	2026-12-31 04:42:37.693882+00	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	\N	\N
1007	3	2026-12-31 04:42:38.273831+00	plant	oven/\\xff	bad_text	Device oven/\\xff sent a payload that is not text; it starts with the bytes 00 ff. Set the route's format: bytes with a layout, or protobuf, cbor or msgpack. If it is text, set the route's encoding, or declare its signal as text.	\N	\N
1012	3	2026-12-31 04:42:38.27571+00	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	\N	\N
1016	3	2026-12-31 04:42:38.460487+00	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	\N	\N
1010	3	2026-12-31 04:42:38.275704+00	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	1	\N
1022	3	2026-12-31 04:42:39.05072+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N	\N
1023	3	2026-12-31 04:42:39.098416+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N	\N
\.
COPY reckon.problems (id, stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen, opened_at, dismissed, resolved, dismissal_id, dismissed_before, reopened) FROM stdin;
1	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	1	1	1	2026-12-31 04:42:37.693882+00	2026-12-31 04:42:37.693882+00	2026-12-31 04:42:37.702632+00	0	0	\N	0	f
2	plant	oven/\\xff	bad_text	Device oven/\\xff sent a payload that is not text; it starts with the bytes 00 ff. Set the route's format: bytes with a layout, or protobuf, cbor or msgpack. If it is text, set the route's encoding, or declare its signal as text.	1	1007	1007	2026-12-31 04:42:38.273831+00	2026-12-31 04:42:38.273831+00	2026-12-31 04:42:38.310595+00	0	0	\N	0	f
3	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	1	1012	1012	2026-12-31 04:42:38.27571+00	2026-12-31 04:42:38.27571+00	2026-12-31 04:42:38.310595+00	0	0	\N	0	f
6	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	1	1016	1016	2026-12-31 04:42:38.460487+00	2026-12-31 04:42:38.460487+00	2026-12-31 04:42:38.494252+00	0	0	\N	0	f
4	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	0	1010	1010	2026-12-31 04:42:38.275704+00	2026-12-31 04:42:38.275704+00	2026-12-31 04:42:38.310595+00	1	0	1	1019	f
5	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	0	1013	1013	2026-12-31 04:42:38.325938+00	2026-12-31 04:42:38.325938+00	2026-12-31 04:42:38.343952+00	0	1	\N	0	f
7	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	1	1022	1022	2026-12-31 04:42:39.05072+00	2026-12-31 04:42:39.05072+00	2026-12-31 04:42:39.092265+00	0	0	\N	0	f
\.
COPY reckon.gap_log (id, stream, device, kind, started_at, ended_at, missing, detail, detected_at) FROM stdin;
1	plant	\N	broker_dropped	2026-12-31 04:42:38.272775+00	2026-12-31 04:42:38.272775+00	\N	The broker dropped 3 messages.	2026-12-31 04:42:38.272527+00
2	plant	oven/1	sequence	2026-12-31 04:42:38.275637+00	2026-12-31 04:42:38.275704+00	3	The producer's counter went from 1 to 5.	2026-12-31 04:42:38.287173+00
\.
COPY reckon.counters (stream, device, value, arrived_at, skipped) FROM stdin;
plant	oven/1	5	2026-12-31 04:42:38.275704+00	0
\.
COPY reckon.rebirth_requests (stream, topic, requested_at, sent) FROM stdin;
plant	spBv1.0/g/NCMD/unborn	2026-12-31 04:42:38.47583+00	f
\.
COPY reckon.intake_leases (key, holder, counter, landed, expires_at, heard_at, qos0_at, connected) FROM stdin;
-8854849492332186234	\N	1	3	2026-12-31 04:42:38.27489+00	2026-12-31 04:42:38.271211+00	2026-12-31 04:42:38.274185+00	f
\.
COPY reckon.intake_sessions (key, stream, broker, client_id, host, pid, filters, granted, is_new, numbering, packet_id, packet_landed, shared_at) FROM stdin;
-8854849492332186234	plant	127.0.0.1:1883	reckon-plant	worker-1	1	{oven/#}	{}	f		0	0	\N
\.
COPY reckon.drop_counters (key, topic, value, steady_at, uptime, uptime_at, gap_id, gap_drops) FROM stdin;
-8854849492332186234	$SYS/broker/publish/messages/dropped	3	2026-12-31 04:42:38.272775+00	0	2026-12-31 04:42:38.272775+00	1	0
\.
COPY reckon.alerts (id, check_name, subject, stream, severity, text, next_step, since, fired_at, checked_at, resolved_at, revision, revised_at, told_items, untold_items, silenced_items, all_items_silenced, stream_silenced) FROM stdin;
1	dead_letters	plant	plant	warning	Dead letters are open.	Mend them.	2026-12-31 04:42:38.888293+00	2026-12-31 04:42:38.888312+00	2026-12-31 04:42:38.888312+00	\N	0	2026-12-31 04:42:38.888312+00	{}	{}	{}	f	f
\.
COPY reckon.deliveries (id, alert_id, revision, receiver, status, severity, text, next_step, queued_at, attempts, due_at, last_error, delivered_at) FROM stdin;
1	1	0	receiver	firing	warning	Dead letters are open.	Mend them.	2026-12-31 04:42:38.888312+00	0	2026-12-31 04:42:38.888312+00	\N	\N
\.
COPY reckon.silences (id, stream, device, starts_at, ends_at, reason, created_by, created_at, ended_by, first_device) FROM stdin;
1	plant	\N	2026-12-31 04:42:38.888293+00	2026-12-31 05:42:38.888293+00	For the record.	test	2026-12-31 04:42:38.89005+00	\N	\N
\.
COPY reckon.licenses (name, state, expires_at, text, checked_at) FROM stdin;
extension	valid	\N	It is valid.	2026-12-31 04:42:38.899555+00
\.
COPY reckon.workers (id, host, roles, started_at, seen_at, present_since, intake_problems, settings, pid) FROM stdin;
1	worker-1	{intake}	2026-12-31 04:42:38.900229+00	2026-12-31 04:42:38.900229+00	2026-12-31 04:42:38.900229+00	{"plant": "The broker is down."}	\N	0
LDOMOWLWSU5DYVKUN4YZCWCKVV	worker-2	{process}	2026-12-31 04:42:39.174444+00	2026-12-31 04:42:39.174444+00	2026-12-31 04:42:39.174444+00	\N	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	23069
\.
COPY reckon.check_runs (name, finished_at) FROM stdin;
audit	2026-12-31 04:42:38.900482+00
\.
COPY reckon.audits (stream, next_seq, hole, discrepancy) FROM stdin;
plant	1019	\N	\N
\.
COPY reckon.device_slots (stream, slot, device, routes, rules_version, max_silence, first_seen, died_at, retired_at) FROM stdin;
plant	0	g/n	{542939451,542939451}	1	\N	2026-12-31 04:42:37.672005+00	\N	\N
plant	1	oven/1	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:42:37.742331+00	\N	\N
plant	2	oven/6	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:42:37.953948+00	\N	\N
plant	3	oven/2	{0,0}	1	\N	2026-12-31 04:42:38.287173+00	\N	\N
plant	4	oven/\\xff	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:42:38.287173+00	\N	\N
plant	5	g/unborn	{542939451,542939451}	1	\N	2026-12-31 04:42:38.47583+00	\N	\N
plant	6	oven/4	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:42:38.549882+00	\N	\N
plant	7	kiln	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:42:38.906781+00	\N	\N
plant	8	oven/7	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:42:38.935457+00	\N	\N
plant	9	oven/5	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:42:39.070088+00	\N	\N
\.
COPY reckon.device_pages (stream, page, last_seen) FROM stdin;
plant	0	{"2026-12-31 04:42:38.418372+00","2026-12-31 04:42:38.27571+00","2026-12-31 04:42:37.917722+00",-infinity,"2026-12-31 04:42:38.273831+00","2026-12-31 04:42:38.460487+00","2026-12-31 04:42:38.526472+00","2026-12-31 04:42:38.903162+00","2026-12-31 04:42:38.932356+00","2026-12-31 04:42:39.098416+00",-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity}
\.
COPY reckon.device_rules (stream, version) FROM stdin;
plant	2
\.
COPY reckon.imported_runs (stream, first_seq, next_seq, imported_at) FROM stdin;
plant	1025	1026	2026-12-31 04:42:39.147436+00
plant	1026	1027	2026-12-31 04:42:39.159068+00
\.
COPY reckon.dismissals (id, stream, device, code, seq, dead_letters, first_arrival, last_arrival, reason, dismissed_by, dismissed_at, first_device) FROM stdin;
1	plant	oven/1	out_of_range	\N	1	2026-12-31 04:42:38.275704+00	2026-12-31 04:42:38.275704+00	For the record.	test	2026-12-31 04:42:38.726982+00	\N
\.
COPY reckon.replays (id, stream, selection, rules_version, reason, started_by, started_at, workflow_id, state, first_seq, next_seq, cursor_seq, expired, changes, unbalanced_batches, first_arrival, last_arrival, recount_problems, advanced_at, failure, ended_at, cancelled_by) FROM stdin;
2	plant	{"topic":"noise","partial":true}	2	For the record.	test	2026-12-31 04:42:38.801673+00		done	1003	1019	1019	1003	{"messages":3,"changed":0,"skipped":1,"before":{"stored":0,"partial":0,"dead":0,"ignored":3,"duplicate":0},"after":{"stored":0,"partial":0,"dead":0,"ignored":3,"duplicate":0},"facts":{"added":0,"removed":0,"changed":0},"mended":0,"still_dead":0,"newly_dead":0,"facts_to_dead_letters":0,"devices":[],"signals":[],"truncated":false,"samples":[]}	0	\N	\N	f	2026-12-31 04:42:38.830933+00		2026-12-31 04:42:38.833299+00	
3	plant	{"topic":"oven/+","partial":true}	2	For the record.	test	2026-12-31 04:42:39.037711+00		running	1003	1022	1003	1003	{"messages":0,"changed":0,"skipped":0,"before":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"after":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"facts":{"added":0,"removed":0,"changed":0},"mended":0,"still_dead":0,"newly_dead":0,"facts_to_dead_letters":0,"devices":[],"signals":[],"truncated":false,"samples":[]}	0	\N	\N	f	\N		\N	
1	plant	{"dead_letters":true}	2	For the record.	test	2026-12-31 04:42:38.736648+00		done	0	1019	1019	0	{"messages":5,"changed":1,"skipped":0,"before":{"stored":0,"partial":0,"dead":5,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":4,"ignored":0,"duplicate":0},"facts":{"added":1,"removed":0,"changed":0},"mended":1,"still_dead":4,"newly_dead":0,"facts_to_dead_letters":0,"devices":[{"device":"door","before":{"stored":0,"partial":0,"dead":1,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":0,"ignored":0,"duplicate":0}}],"signals":[{"device":"door","signal":"value","added":1,"removed":0,"changed":0}],"truncated":false,"samples":[{"kind":"added","seq":1013,"device":"door","subject":"value","before":"","after":"\\"open\\" at 2026-12-31T04:42:38.325938Z (arrival)"}]}	0	2026-12-31 04:42:38.325938+00	2026-12-31 04:42:38.325938+00	f	2026-12-31 04:42:38.756918+00		2026-12-31 04:42:38.760403+00	
\.
COPY reckon.resolved_dead_letters (seq, replay_id, arrived_at, resolved_at, stream, device, code, reason) FROM stdin;
1013	1	2026-12-31 04:42:38.325938+00	2026-12-31 04:42:38.746281+00	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.
\.
COPY reckon.write_offs (id, stream, kind, messages, seqs, first_minute, last_minute, reason, written_off_by, written_off_at) FROM stdin;
1	plant	landing	1	\N	2026-12-31 04:42:00+00	2026-12-31 04:42:00+00	For the record.	test	2026-12-31 04:42:38.766003+00
2	plant	archive	1	{[1011,1012)}	2026-12-31 04:42:00+00	2026-12-31 04:42:00+00	For the record.	test	2026-12-31 04:42:38.774551+00
\.
COPY reckon.append_keys (stream, key, digest, first_seq, first_stream_ts, next_seq, last_stream_ts, adjusted, appended_at) FROM stdin;
plant	\\x6669727374	\\xfc03810f34664aa56134754839d167977debfc71f33d726e21d068530d3cb797	1017	0	1018	0	0	2026-12-31 04:42:38.526472+00
\.
COPY reckon.imports (stream, digest, file, messages, imported, head_digest, imported_digest, first_seq, next_seq, started_at, updated_at) FROM stdin;
plant	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	stdin	1	1	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	1025	1026	2026-12-31 04:42:39.147436+00	2026-12-31 04:42:39.147436+00
plant	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	stdin	1	1	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	1026	1027	2026-12-31 04:42:39.159068+00	2026-12-31 04:42:39.159068+00
\.
COPY reckon.settings (version, body, applied_at, applied_by) FROM stdin;
1	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}, "cold_storage": {"url": "file:///cold"}}	2026-12-31 04:42:37.879747+00	test
2	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	2026-12-31 04:42:38.267701+00	test
\.
COPY reckon.settings_seen (body, waiting) FROM stdin;
{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}, "cold_storage": {"url": "file:///cold"}}	{}
{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	{}
\.
COPY reckon.witnesses (id, number, seen_at, heads) FROM stdin;
8204057552060920938	1	2026-12-31 04:42:39.178988+00	{"plant": {"next_seq": 1027, "landing_id": 1026}}
\.
COPY reckon.identity (system_identifier, timeline, table_oid) FROM stdin;
7725323974500444717	00000001	17458
\.
COPY reckon.import_log (id, stream, imported_at, imported_by, reason, file, file_sha256) FROM stdin;
1	plant	2026-12-31 04:42:39.147436+00			stdin	\\x3bd74cf0e04ce6c73477396c1316ecee4c91ba3e1eace1ff29b0113f4bda7f0a
2	plant	2026-12-31 04:42:39.159068+00			stdin	\\x382fe567e65ec601cfde433f03d947988b71ffab645c790d6d82be8755653866
\.
COPY reckon.import_parts (import_id, first_seq, next_seq, messages, first_arrival, last_arrival, first_time, last_time) FROM stdin;
1	1025	1026	1	2026-12-31 04:42:39.147436+00	2026-12-31 04:42:39.147436+00	2026-03-02 10:01:40+00	2026-03-02 10:01:40+00
2	1026	1027	1	2026-12-31 04:42:39.159068+00	2026-12-31 04:42:39.159068+00	2026-03-02 09:00:00+00	2026-03-02 09:00:00+00
\.
COPY reckon.import_rows (stream, digest, first_seq, next_seq, topic, first_client_ts, last_client_ts, fingerprints) FROM stdin;
plant	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	1026	1027	noise	1772442000000	1772442000000	\\x0000019cadc69a80d11f8d33c632d14a
\.
COPY reckon.cold_files (first_seq, next_seq, messages, bytes, last_stream_ts, checked_at, stream, sha256, next_sha256, verdicts_sha256) FROM stdin;
1003	1005	2	4823	1798692157917	2026-12-31 04:42:38.237692+00	plant	\\x2d7caee12361e70ab29b64780a209bac5b5128ad1b243f53fe016bf40b0a1661	\N	\\xccb417b63cef2d8fb249241ce8058c749db1715005a458d514cb86d721457ec1
\.
COPY reckon.cold_folders (stream, settings_version) FROM stdin;
plant	1
\.
COPY reckon.cold_faults (stream, subject, fault, since) FROM stdin;
plant	move	the disk is full	2026-12-31 04:42:38.26628+00
\.
COPY reckon.cold_verdicts (first_seq, next_seq, stream, verdicts) FROM stdin;
1003	1005	plant	\\x0108010202b4b9cb1c010001020200010401020200
\.
COPY reckon.merged_hours (first_id, last_id, first_cut, last_cut, stream, fact_times) FROM stdin;
3	4	2026-12-31 04:42:37.886764+00	2026-12-31 04:42:37.918417+00	plant	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}
\.
COPY reckon.signal_hours (signal_id, hour, stream_id, facts, usable, count, min, max, sum, first, last, first_time, last_time, area, rise, first_usable, last_usable, live_seq, last_seq, dropped, earliest, latest) FROM stdin;
5	2026-03-02 10:00:00+00	1	1	1	0	\N	\N	\N	\N	\N	\N	\N	0	0	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	1008	1008	f	("2026-03-02 10:01:00+00",1008,,Glühen,good,0)	("2026-03-02 10:01:00+00",1008,,Glühen,good,0)
6	2026-03-02 10:00:00+00	1	1	1	1	1	1	5.421010862427522e-20	1	1	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	0	0	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	1008	1008	f	("2026-03-02 10:01:00+00",1008,1,,good,0)	("2026-03-02 10:01:00+00",1008,1,,good,0)
7	2026-03-02 10:00:00+00	1	1	1	1	30	30	1.6263032587282567e-18	30	30	2026-03-02 10:03:20+00	2026-03-02 10:03:20+00	0	0	2026-03-02 10:03:20+00	2026-03-02 10:03:20+00	1017	1017	f	("2026-03-02 10:03:20+00",1017,30,,,0)	("2026-03-02 10:03:20+00",1017,30,,,0)
1	2026-12-31 04:00:00+00	1	2	2	2	1	7	4.336808689942018e-19	1	7	2026-12-31 04:42:37.653364+00	2026-12-31 04:42:38.418372+00	4.147116677843954e-20	3.2526065174565133e-19	2026-12-31 04:42:37.653364+00	2026-12-31 04:42:38.418372+00	0	1015	f	("2026-12-31 04:42:37.653364+00",0,1,,,1)	("2026-12-31 04:42:38.418372+00",1015,7,,,1)
2	2026-12-31 04:00:00+00	1	1	1	1	0.1	0.1	5.4210108624275225e-21	0.1	0.1	2026-12-31 04:42:38.275707+00	2026-12-31 04:42:38.275707+00	0	0	2026-12-31 04:42:38.275707+00	2026-12-31 04:42:38.275707+00	1011	1011	f	("2026-12-31 04:42:38.275707+00",1011,0.1,,,1)	("2026-12-31 04:42:38.275707+00",1011,0.1,,,1)
3	2026-12-31 04:00:00+00	1	1	1	1	66	66	3.577867169202165e-18	66	66	2026-12-31 04:42:37.917722+00	2026-12-31 04:42:37.917722+00	0	0	2026-12-31 04:42:37.917722+00	2026-12-31 04:42:37.917722+00	1004	1004	f	("2026-12-31 04:42:37.917722+00",1004,66,,,1)	("2026-12-31 04:42:37.917722+00",1004,66,,,1)
4	2026-12-31 04:00:00+00	1	1	1	1	20	20	1.0842021724855044e-18	20	20	2026-12-31 04:42:38.273831+00	2026-12-31 04:42:38.273831+00	0	0	2026-12-31 04:42:38.273831+00	2026-12-31 04:42:38.273831+00	1005	1005	f	("2026-12-31 04:42:38.273831+00",1005,20,,,1)	("2026-12-31 04:42:38.273831+00",1005,20,,,1)
5	2026-12-31 04:00:00+00	1	1	1	0	\N	\N	\N	\N	\N	\N	\N	0	0	2026-12-31 04:42:38.275704+00	2026-12-31 04:42:38.275704+00	1010	1010	f	("2026-12-31 04:42:38.275704+00",1010,,idle,,1)	("2026-12-31 04:42:38.275704+00",1010,,idle,,1)
2	2026-03-02 10:00:00+00	1	2	2	2	181.5	182	1.9705374484924043e-17	181.5	182	2026-03-02 10:00:00+00	2026-03-02 10:01:00+00	5.903480829183572e-16	2.710505431213761e-20	2026-03-02 10:00:00+00	2026-03-02 10:01:00+00	1005	1008	t	("2026-03-02 10:00:00+00",1002,181.5,,,0)	("2026-03-02 10:01:00+00",1008,182,,good,0)
\.
COPY reckon.dropped_parts (signal_id, hour, stream_id, facts, usable, count, min, max, sum, first, last, first_time, last_time, area, rise, first_usable, last_usable, live_seq, last_seq, dropped, earliest, latest) FROM stdin;
2	2026-03-02 10:00:00+00	1	1	1	1	181.5	181.5	9.839134715305953e-18	181.5	181.5	2026-03-02 10:00:00+00	2026-03-02 10:00:00+00	0	0	2026-03-02 10:00:00+00	2026-03-02 10:00:00+00	\N	1002	t	("2026-03-02 10:00:00+00",1002,181.5,,,0)	("2026-03-02 10:00:00+00",1002,181.5,,,0)
\.
COPY reckon.stale_hours (signal_id, hour, noted_at, stream_id, facts) FROM stdin;
8	2026-12-31 04:00:00+00	2026-12-31 04:42:38.746281+00	1	1
5	2026-03-02 10:00:00+00	2026-12-31 04:42:38.774551+00	1	0
6	2026-03-02 10:00:00+00	2026-12-31 04:42:38.774551+00	1	0
1	2026-12-31 04:00:00+00	2026-12-31 04:42:38.774551+00	1	0
2	2026-12-31 04:00:00+00	2026-12-31 04:42:38.774551+00	1	0
4	2026-12-31 04:00:00+00	2026-12-31 04:42:38.774551+00	1	0
5	2026-12-31 04:00:00+00	2026-12-31 04:42:38.774551+00	1	0
2	2026-03-02 10:00:00+00	2026-12-31 04:42:38.774551+00	1	0
\.
COPY reckon.rollup_progress (stream, next_seq, next_batch, upgraded_at, failure, drop_failure) FROM stdin;
plant	1018	11	\N		
\.
COPY reckon.fact_drops (stream, next_seq, before, dropped_at) FROM stdin;
plant	1005	2026-12-30 04:00:00+00	2026-12-31 04:42:38.675522+00
\.
COPY reckon.settled_books (stream, before, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, cold) FROM stdin;
plant	2026-12-30 04:42:38.682419+00	0	0	0	0	0	0	0	0	0	0	0
\.
COPY reckon.book_corrections (stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, cold) FROM stdin;
plant	2026-03-02 00:00:00+00	1	1	0	0	0	0	0	0	0	0	0
plant	2026-03-02 00:00:00+00	0	0	0	0	0	0	0	1	0	0	0
\.
COPY reckon.aliases (stream, sent_device, sent_signal, name) FROM stdin;
plant	oven/8		kiln
\.
COPY reckon.name_stamps (stream, stamp) FROM stdin;
plant	2314352970555574589
\.
COPY reckon.signal_sources (signal_id, route, noted_at, topic, route_when, route_preset) FROM stdin;
1	2566111915618493113	2026-12-31 04:42:37.672005+00	spBv1.0/g/NBIRTH/n		sparkplug
2	6974409012713916672	2026-12-31 04:42:37.742331+00	oven/1		
3	6974409012713916672	2026-12-31 04:42:37.953948+00	oven/6		
4	6974409012713916672	2026-12-31 04:42:38.287173+00	oven/2		
5	6974409012713916672	2026-12-31 04:42:38.287173+00	oven/1		
6	6974409012713916672	2026-12-31 04:42:38.287173+00	oven/1		
7	6974409012713916672	2026-12-31 04:42:38.549882+00	oven/4		
8	3981228683256650026	2026-12-31 04:42:38.746281+00	door		
10	6974409012713916672	2026-12-31 04:42:38.906781+00	oven/8		
11	6974409012713916672	2026-12-31 04:42:38.935457+00	oven/7		
12	6974409012713916672	2026-12-31 04:42:39.070088+00	oven/5		
\.
COPY reckon.shortfalls (stream, device, signal_id, kind, expected, present, since) FROM stdin;
plant	mute	0	never_spoke	0	0	2026-12-31 04:42:38.888293+00
\.
COPY reckon.coverage_cursors (stream, device) FROM stdin;
plant	oven/1
\.
COPY reckon.act_log (id, at, stream, kind, ref, name, authenticated, database_user, reason, detail) FROM stdin;
1	2026-12-31 04:42:37.645875+00	plant	apply	1	test	f	reckon		version 1 of the rules, with SHA-256 a112785b0cdf8edc6c20862839da6f64f7807e2539e6b7f5ea224782d2453a18
2	2026-12-31 04:42:37.879747+00	\N	apply	1	test	f	reckon		version 1 of the settings, with SHA-256 3b8c8a17e569831518ab9f7c9b4e958f6f202001e4ba76491da95e465ae529a0
3	2026-12-31 04:42:38.267701+00	\N	apply	2	test	f	reckon		version 2 of the settings, with SHA-256 54cbe13275219752738f8b7ec77c3b906507a1815227cc9e2f3e97c36a4f6579
4	2026-12-31 04:42:38.726982+00	plant	dismiss	1	test	f	reckon	For the record.	out_of_range of device oven/1
5	2026-12-31 04:42:38.73207+00	plant	apply	2	test	f	reckon		version 2 of the rules, with SHA-256 e3a330dcee840f87537931fd9279cd6e9cb1896cab812a9c1bcf658de28fa0e7
6	2026-12-31 04:42:38.736648+00	plant	replay	1	test	f	reckon	For the record.	replay 1 of {"dead_letters":true} by version 2 of the rules
7	2026-12-31 04:42:38.766003+00	plant	write_off	1	test	f	reckon	For the record.	write-off 1, of the kind landing
8	2026-12-31 04:42:38.774551+00	plant	write_off	2	test	f	reckon	For the record.	write-off 2, of the kind archive
9	2026-12-31 04:42:38.801673+00	plant	replay	2	test	f	reckon	For the record.	replay 2 of {"topic":"noise","partial":true} by version 2 of the rules
10	2026-12-31 04:42:38.865939+00	plant	erase	\N	test	f	reckon	For the record.	seq 1019, with 1 fact and 0 dead letters
11	2026-12-31 04:42:38.89005+00	plant	silence	1	test	f	reckon	For the record.	silence 1 from 2026-12-31T04:42:38Z to 2026-12-31T05:42:38Z
12	2026-12-31 04:42:38.901432+00	\N	token_create	\N	test	f	reckon	For the record.	token dashboard, with the role viewer
13	2026-12-31 04:42:38.916512+00	plant	rename	\N	test	f	reckon	For the record.	device "oven/8" to "kiln"
14	2026-12-31 04:42:39.037711+00	plant	replay	3	test	f	reckon	For the record.	replay 3 of {"topic":"oven/+","partial":true} by version 2 of the rules
15	2026-12-31 04:42:39.14701+00	plant	import	1		f	reckon		import 1 of stdin, with SHA-256 3bd74cf0e04ce6c73477396c1316ecee4c91ba3e1eace1ff29b0113f4bda7f0a
16	2026-12-31 04:42:39.158178+00	plant	import	2		f	reckon		import 2 of stdin, with SHA-256 382fe567e65ec601cfde433f03d947988b71ffab645c790d6d82be8755653866
\.
COPY reckon.seal_log ("position", ref, stream, kind, hashes, body, names) FROM stdin;
0	0		start	\\x4eba89a49edf0df8c457aa8c38c83861e7b2be200f3a9daa2fcba516029086e1	{"kind":"start","at":"2026-12-31T04:42:37Z","installation":"43db498a"}	\N
1	1		act	\\x9a651699d635207ba7f6dc2639dfc84c9a085ffe1e3c9e0455d6a27bcc14ec5378a0a977f23a846ceef11edc9fdee6cf815ebe9daa69df80f467c391c6f7ad6d	{"kind":"act","at":"2026-12-31T04:42:37Z","act":{"id":1,"at":"2026-12-31T04:42:37.645875Z","stream":"plant","kind":"apply","ref":1,"name":"test","database_user":"reckon","detail":"version 1 of the rules, with SHA-256 a112785b0cdf8edc6c20862839da6f64f7807e2539e6b7f5ea224782d2453a18"}}	\N
2	2	plant	names	\\xf2604844528bab17414f64068a4eb2166e0b791a0a064275f4c2167edcdbf284	{"kind":"names","at":"2026-12-31T04:42:37Z","stream":"plant","names":[{"id":1,"sha256":"e7f8b1a1609554cf02c51999440735a20779f4d043ed18be88246c8cb6c11794"},{"id":2,"sha256":"e7a575b9237799b5d3742d3c00fe2657b73cba37b83e5ae43c9db7c13afb566b"}]}	{"1": ["g/n", "x"], "2": ["oven/1", "temp"]}
3	0	plant	rows	\\x9abe58cf066fee51306633ca375c0e295b697813b6a13e81763a7753b33f36820171716a8dd5aa59bcad8e9db6c8c86d47b133b56afc1d21b07b1893e8b6663e09b2231a80585887f56284eb0f76828ac391363c63a0998e7dfe6aad75d50ed4	{"kind":"rows","at":"2026-12-31T04:42:37Z","stream":"plant","range":{"first_seq":0,"next_seq":1003,"first_key":1099511627776,"last_key":1099511627778,"segment":1},"messages":{"499636":"1003 LGoo0XMmBHIASLbeQ6mrHVMR7GX634b7L4KNpbI3ab9hiwF+WzwcSwAAAAA"},"facts":{"492346":"1 U0nIKUBzKqP4+pSrlZu51U8qFtpyzSn7MnNhFEFseZ5PCkk3XkKTsB4Ukm8","499636":"1 4PKgZIqtugjPX0h0LfCb35l2zUrJY2Yi7+Vw17f18hIUOQJJAAAAABQ5Akk"}}	\N
4	1003	plant	expiry	\\xba03780cde0eb3053bfb449cc57ddac6a8a5277dabd50af5223cfeaccde04310	{"kind":"expiry","at":"2026-12-31T04:42:37Z","stream":"plant","removal":{"next_seq":1003,"age":"-876000h0m0s"},"hours":[[499636,499637]]}	\N
5	2		act	\\xe860f5cdbe27b7a0de5ac5761901c8ac41bcf5dc21bac79de2533beb6339d00526951930602439b13c1bd00e3cdca18e1ea279ee26d123f9ac00ff83a47e9c0f	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":2,"at":"2026-12-31T04:42:37.879747Z","kind":"apply","ref":1,"name":"test","database_user":"reckon","detail":"version 1 of the settings, with SHA-256 3b8c8a17e569831518ab9f7c9b4e958f6f202001e4ba76491da95e465ae529a0"}}	\N
6	3	plant	names	\\x835239b0e9799895c564fc6ecbcb4586c6f99cac0f2075732b0369b05fb29ae2	{"kind":"names","at":"2026-12-31T04:42:38Z","stream":"plant","names":[{"id":3,"sha256":"10c64cb5c976ef8f5428a8a07a4e58cae3596cdd61ddbf5ec7df6aa0bc4f0e23"}]}	{"3": ["oven/6", "temp"]}
7	1003	plant	rows	\\x4891ba658e1e9aa2e3fe6b4df63e1c2332b3612559c736e2c8426ba5a752bac531bf9ac14c6017e64916a9f5b49052fb3da558a092a342dd4b9a20039b1f8ab28e790988ec0955b722f0bbaade8f8787c8bcf2dedc2cfe667a728efbe88008caa11da626efa3471ae9022bc5fed4f8947c927417eeb76fcb5841939860fc469f	{"kind":"rows","at":"2026-12-31T04:42:38Z","stream":"plant","range":{"first_seq":1003,"next_seq":1005,"first_key":1099511627779,"last_key":1099511627780,"segment":2},"messages":{"499636":"2 D8yrIt3cweYcaKH3DqdwPYMgzHoWedEf93U6JyTq5HEe0VNKItEXgQAAAAA"},"facts":{"499636":"1 S9LQppw1kQKlL+4K+4wNaqe/AHlSCqNvJkq1I/LBz4o/pcDSHhA5iz7xQnc"}}	\N
8	1005	plant	expiry	\\x0eefbbe1c9a8b560094b12e2e307d5cf4903457b3f559a1aad44dcaa0760355c	{"kind":"expiry","at":"2026-12-31T04:42:38Z","stream":"plant","removal":{"next_seq":1005,"age":"-876000h0m0s"},"files":[{"first_seq":1003,"next_seq":1005,"sha256":"2d7caee12361e70ab29b64780a209bac5b5128ad1b243f53fe016bf40b0a1661"}],"hours":[[499636,499637]]}	\N
9	3		act	\\x0ce92fd9bac47d48b75a2de193046d318fa25d8cd8faddc01c0443be84ebde72a6edbdff6dba5bfc288ee7afc0e941a69d317642a716557f4b2ce12db0b62945	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":3,"at":"2026-12-31T04:42:38.267701Z","kind":"apply","ref":2,"name":"test","database_user":"reckon","detail":"version 2 of the settings, with SHA-256 54cbe13275219752738f8b7ec77c3b906507a1815227cc9e2f3e97c36a4f6579"}}	\N
10	1005	plant	drop	\\xdbb9020206b0525c725775913b6672c418d8546521fc069caabba225369f741e	{"kind":"drop","at":"2026-12-31T04:42:38Z","stream":"plant","removal":{"next_seq":1005,"before":499612,"begun":true,"age":"1d"},"hours":[[492346,499612]]}	\N
11	1005	plant	drop	\\x3dcd97f661f31d2117b23ea3a0f0339d915893b93de9905f1c6619d18fb2353eba3bd9ade5346665ed49edef820208a12f9d8b5710113c2e49cc0d7dc4b4e85b51d295e886ff8d263ba19fa5f9c57fbe79bcc6a846c76bf99d4226b9698bf3be	{"kind":"drop","at":"2026-12-31T04:42:38Z","stream":"plant","removal":{"next_seq":1005,"before":499612,"age":"1d"},"hours":[[492346,499612]]}	\N
12	4		act	\\xdec7c126ffd2cafc40d2b40f7a2e7afcbeae167af39a1fbde2bce38fc1f76403	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":4,"at":"2026-12-31T04:42:38.726982Z","stream":"plant","kind":"dismiss","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"out_of_range of device oven/1"}}	\N
13	5		act	\\x6c077d4ed78560e20152cc917b4c94d72e810a930bb5b5fe1fe5b120663605e8a720ecc53d032d59c4569be29c0864a4b6813804c358d5ee400f131fe9d54331	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":5,"at":"2026-12-31T04:42:38.73207Z","stream":"plant","kind":"apply","ref":2,"name":"test","database_user":"reckon","detail":"version 2 of the rules, with SHA-256 e3a330dcee840f87537931fd9279cd6e9cb1896cab812a9c1bcf658de28fa0e7"}}	\N
14	6		act	\\xf0af61c915c0d2557cebf4e25f29b4e4ff715c6b5eb1fe47becf5db9d0b0f334	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":6,"at":"2026-12-31T04:42:38.736648Z","stream":"plant","kind":"replay","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"replay 1 of {\\"dead_letters\\":true} by version 2 of the rules"}}	\N
15	7		act	\\x48e3b6d64ce8a4254acfff0932c2ac8b6248845cbe50699d40766c6233bc58579d7b78a2033f5faf140f89481d7c3ca6b5df658479d9b8e817be7ae8c65adae4626f62618b4760a6eec6516aee7cf6c7d60a8ab883be957026d2a9c95e3e7bbd4578b4e65c9edee55abb184f9ce36eb6b514ba3fa3157162de297509004e4bdb7d45d57cc8e0991ae5e8cf1af43caee8417347027038a2837ec8883c7ab67dc8	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":7,"at":"2026-12-31T04:42:38.766003Z","stream":"plant","kind":"write_off","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"write-off 1, of the kind landing"}}	\N
16	8		act	\\x19f629e02f366333155953ca0acfbd177c74293d4a45707a6817c6a21c20adee	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":8,"at":"2026-12-31T04:42:38.774551Z","stream":"plant","kind":"write_off","ref":2,"name":"test","database_user":"reckon","reason":"For the record.","detail":"write-off 2, of the kind archive"}}	\N
17	9		act	\\x88ac21ca8aa6e71dc49414d7fc937408364cf80c99e319bc6e4f0bff0bf6f11ceeb9634a48076e8174cbbeb41c20e0a3d151e7aa391c3805bd15039d1161081b	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":9,"at":"2026-12-31T04:42:38.801673Z","stream":"plant","kind":"replay","ref":2,"name":"test","database_user":"reckon","reason":"For the record.","detail":"replay 2 of {\\"topic\\":\\"noise\\",\\"partial\\":true} by version 2 of the rules"}}	\N
19	1005	plant	rows	\\x89c87faecf8a7bc6024dd280e678df352b86b7005813baccfef8fa37d5d1bc7a30cd607af1457d907e3db14b1475346d4c67a7268eb6e8d86734caa708a2c8b37ed3f07cc6b8e28aac6e9f9d6bf4e17d90e1e4baec1d975406e54c27d7eb0359	{"kind":"rows","at":"2026-12-31T04:42:38Z","stream":"plant","range":{"first_seq":1005,"next_seq":1020,"first_key":1099511627781,"last_key":1099511627788,"segment":3},"messages":{"492336":"1 2D/e9cd2jHGbn9OYaGVlPEHjUwMG29mAPxibx8G/JkcTZIMWHbFGFgAAAAA","499636":"13 3NjGOG+oPZy2M2eGDo2jYfopT1D6I4aL3XsYfK6mSWhlKW1hcqCD+wAAAAA"},"facts":{"492346":"4 0hEUZnzKYQ63ag+DMVrGOXZEvlE/OmnxHasLHS+pTtF4E0lVYTNGtDSJgdI","499636":"6 9ngJjziscaDgESHksU9JlAj5VLyjEk3HntkqYsjVKk4HIPEeFI6Qgw21NLk"}}	\N
18	9	plant	names	\\xa0aab497965095e3da00b37b65d06456ffc6c16f580f3bb7721706bef0614f32	{"kind":"names","at":"2026-12-31T04:42:38Z","stream":"plant","names":[{"id":4,"sha256":"df832ffa164544e1dc3c82921d2d2d1494be371d0340fdc94acc8c768ed7cfd7"},{"id":5,"sha256":"3a221f7fde1d15f75112f99bca79590e12410c39f7340b93723fddb33e8833f5"},{"id":6,"sha256":"3da117c9f7b6cdb099cf530862cde84c865e4abbeefffffc0889c3ce7aefab6c"},{"id":7,"sha256":"cd10a674418fa53e762a836014fa977c0a867fe5bcc21037a19499f6710f35a1"},{"id":8,"sha256":"520503964f9696e7c0be7b673c38d05bca0807d8a72dece10765cdccf45c2a05"},{"id":9,"sha256":"8119c81777f54c73a6244b03d86f7965ae404ea33bbece9ea62d3bfe95704814"}]}	{"4": ["oven/2", "temp"], "5": ["oven/1", "mode"], "6": ["oven/1", "lit"], "7": ["oven/4", "temp"], "8": ["door", "value"]}
20	10		act	\\x61dca3b6cee55143420274f50e866d2f8fbc2f066a558be24d21e52c566ac797	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":10,"at":"2026-12-31T04:42:38.865939Z","stream":"plant","kind":"erase","name":"test","database_user":"reckon","reason":"For the record.","detail":"seq 1019, with 1 fact and 0 dead letters"}}	\N
21	9	plant	names	\\x742e92a9d4b004a437250e73b4b0b0dc7d4d958adffff0061badfb6f7f1836698777f8478db44770bdd39ee2245d7f194873ff22951152eee0577e127f2d6543	{"kind":"names","at":"2026-12-31T04:42:38Z","stream":"plant","cause":10,"names":[{"id":9,"gone":true}]}	\N
22	1005	plant	rows	\\x078d591deba32d5344eeaddfb8b625f446904f17be136430617318f9078d31ec	{"kind":"rows","at":"2026-12-31T04:42:38Z","stream":"plant","changes":19,"cause":10,"range":{"first_seq":1005,"next_seq":1020,"first_key":1099511627781,"last_key":1099511627788,"segment":3},"messages":{"499636":"13 5CsejmA3NMLsFyFv3gC4dvWtJzHfjkIGtaCdIGiJh4V6bukuHjRNpAAAAAA"},"facts":{"499636":"5 j/0o4bm3s5xFomt02rjlePwZXLD1fkCT+CJvUxe/kKRa2crJVVj+xn8028E"}}	\N
23	11		act	\\x07382c015d9c98969a256bd0a78dd79a0e7ae7c2048890ea2b16ab8ac2ecec05001af482dd438b95068c50e657c6ef9487c0a236a988a523c35f82f7f7f8fcf7e12dff39054fed0c7f30c0bb6836d46e582a0b361228eebc29627edc5e1bd4b9a1a3e696f22e77e340b85e0a11db8bebb9a8d99ef8324d9536df2ed3d77889ff	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":11,"at":"2026-12-31T04:42:38.89005Z","stream":"plant","kind":"silence","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"silence 1 from 2026-12-31T04:42:38Z to 2026-12-31T05:42:38Z"}}	\N
24	12		act	\\xcb8295912fa8563e12c626b519196b38bbdc73dda513e1bd473c730590bcb388	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":12,"at":"2026-12-31T04:42:38.901432Z","kind":"token_create","name":"test","database_user":"reckon","reason":"For the record.","detail":"token dashboard, with the role viewer"}}	\N
25	13		act	\\xa0e2ca14082c498c62fd272c168c21151c7bdf2e8eb709b58155d915bdde8828944b59de7e781e109b641c98a160d37e9a557d93b6ba60aa80229d029903b24f	{"kind":"act","at":"2026-12-31T04:42:38Z","act":{"id":13,"at":"2026-12-31T04:42:38.916512Z","stream":"plant","kind":"rename","name":"test","database_user":"reckon","reason":"For the record.","detail":"device \\"oven/8\\" to \\"kiln\\""}}	\N
26	10	plant	names	\\x675055d2f0604c9add62418280d21a0e1eb85ee20ddf7b7dcf02c530a0812893	{"kind":"names","at":"2026-12-31T04:42:38Z","stream":"plant","names":[{"id":10,"sha256":"e81faed4458fe3c399d715952e1f3e1184702151a41dfd2c7edcd09810f516a5"}]}	{"10": ["oven/8", "temp"]}
27	10	plant	names	\\xb24d720ce9f5408315b0786c6ffc86364309eab08fb35d8bced7d66abee418a38483bab4f0c14d862480bc94f841c49af61d3f6fc4dccd98ebc584b858d504f3341ad86300ba891461b3fedb4ea66d270859fdb51dd526634a6d0cf02ad279ff	{"kind":"names","at":"2026-12-31T04:42:38Z","stream":"plant","cause":13,"names":[{"id":10,"sha256":"b08eb150485e97bccf09ed9b9c43b48ebf514e82d65c74feacbae4c38f51e229"}]}	{"10": ["kiln", "temp"]}
28	1020	plant	rows	\\xf4c261976a45b1db04a1c9162165494de55d8f0b52c452f29709b32ea28346e2	{"kind":"rows","at":"2026-12-31T04:42:38Z","stream":"plant","range":{"first_seq":1020,"next_seq":1021,"first_key":1099511627789,"last_key":1099511627789,"segment":3},"messages":{"499636":"1 WVtvUIWOgsbuxgBcHUQfUkt17U9LNHByYKy9kEigCqQjWcnmWcBxgQAAAAA"},"facts":{"499636":"1 HxWR7gFPnExuNCShwK5anvl2Y3aTgE2/E0HakHmE6Qgt4oH6Un3hhUrZE8c"}}	\N
29	11	plant	names	\\x48bce0334bbcd08a1017c1724de9c307bef4365ec1625c1fcd23cd517629d697083b1738952dbeec96368d18b8ee2603833dd3979d6f5ba64705d5f45517604e	{"kind":"names","at":"2026-12-31T04:42:38Z","stream":"plant","names":[{"id":11,"sha256":"f24083cc16ed1ddfd61494090a3386920ecfd03f967978a6a945ceb21f416675"}]}	{"11": ["oven/7", "temp"]}
30	1021	plant	rows	\\x9705388db01e2531af72eda60a4eb08ed7621946d1a0a2a71be189f67a1294c8	{"kind":"rows","at":"2026-12-31T04:42:38Z","stream":"plant","range":{"first_seq":1021,"next_seq":1022,"first_key":1099511627790,"last_key":1099511627790,"segment":3},"messages":{"499636":"1 +eAraaSoWXyTmigvK1q4nJdqlM4NlH2YPyOsFL0xckBv/nI3Kc2I2AAAAAA"},"facts":{"499636":"1 k6koWyqqUldvIX6bcPHh01CXwGo3SqWp2G3CpFaJaJ4+R3etYwhO6S0SJHQ"},"doubt":{"hours":[[499632,499656]],"text":"Batch 14 (seq 1021 to 1021) does not balance: the facts or dead letters of seq 1021 are not those that were written."}}	\N
\.
COPY reckon.seal_start (at, last_signal) FROM stdin;
2026-12-31 04:42:37.477384+00	0
\.
COPY reckon.seal_reviews (stream, first_seq, next_seq, first_key, last_key, replay_id, suspect_hours, looked_at) FROM stdin;
plant	1021	1022	1099511627790	1099511627790	\N	{}	2026-12-31 04:42:38.961024+00
\.
COPY reckon.seal_checks (stream, next_seq, failure, failed_at, from_hour, to_hour, verification) FROM stdin;
plant	0	Rows had already been changed when they were sealed. Batch 14 (seq 1021 to 1021) does not balance: the facts or dead letters of seq 1021 are not those that were written.	2026-12-31 04:42:39.019632+00	499632	499656	\N
\.
COPY reckon.first_names (id, stream, device, name) FROM stdin;
10	plant	oven/8	temp
1	plant	g/n	x
\.
COPY reckon.tokens (hash, name, role, stream, created_at, created_by, expires_at, revoked_at) FROM stdin;
\\x3c469e9d6c5875d37a43f353d4f88e61fcf812c66eee3457465a40b0da4153e0	dashboard	viewer	\N	2026-12-31 04:42:38.901432+00	test	\N	\N
\.
COPY reckon.logins (hash, name, role, stream, token, expires_at) FROM stdin;
\\xd7e83e28a04b537e64424546b14caf9b67bad2f28dabce68116e0d372319fa00	dashboard	viewer	\N	\\x3c469e9d6c5875d37a43f353d4f88e61fcf812c66eee3457465a40b0da4153e0	2026-12-31 05:42:38.902376+00
\.
COPY reckon.erasures (seq, act_id, arrived_at, facts, dead_letters, first_time, last_time, unfinished, stream) FROM stdin;
1019	10	2026-12-31 04:42:38.83436+00	1	0	2026-12-31 04:42:38.83436+00	2026-12-31 04:42:38.83436+00	f	plant
\.
COPY reckon.jobs (id, kind, stream, request, started_at, alive_until, ended_at, result, failure) FROM stdin;
TOZPMWZP7HGAKS3X	recount	plant	all	2026-12-31 04:42:38.900631+00	2026-12-31 04:42:58.900631+00	\N	\N	
\.
SELECT setval('reckon.act_log_id_seq', 16);
SELECT setval('reckon.alerts_id_seq', 1);
SELECT setval('reckon.deliveries_id_seq', 1);
SELECT setval('reckon.dismissals_id_seq', 1);
SELECT setval('reckon.gap_log_id_seq', 2);
SELECT setval('reckon.import_log_id_seq', 2);
SELECT setval('reckon.landing_id_seq', 1027);
SELECT setval('reckon.problems_id_seq', 7);
SELECT setval('reckon.replays_id_seq', 3);
SELECT setval('reckon.signals_id_seq', 12);
SELECT setval('reckon.silences_id_seq', 1);
SELECT setval('reckon.streams_id_seq', 1);
SELECT setval('reckon.write_offs_id_seq', 2);
ALTER TABLE reckon.dismissals ENABLE TRIGGER USER;
ALTER TABLE reckon.import_log ENABLE TRIGGER USER;
ALTER TABLE reckon.landing ENABLE TRIGGER USER;
ALTER TABLE reckon.replays ENABLE TRIGGER USER;
ALTER TABLE reckon.rules ENABLE TRIGGER USER;
ALTER TABLE reckon.settings ENABLE TRIGGER USER;
ALTER TABLE reckon.silences ENABLE TRIGGER USER;
ALTER TABLE reckon.write_offs ENABLE TRIGGER USER;
